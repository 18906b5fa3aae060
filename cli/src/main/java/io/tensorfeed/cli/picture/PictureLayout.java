package io.tensorfeed.cli.picture;

import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.image.ImageSize;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Spelling;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How to read a picture's bytes, which are tightly packed, an image file or video. A change of it starts a generation. */
public record PictureLayout(
        String format,
        int width,
        int height,
        @Nullable String colorMatrix,
        @Nullable String colorRange) {

    /** An image whose header cannot be read has the size 0 by 0, and goes to the job all the same, to be judged. */
    public static PictureLayout of(ImageCodec codec, byte[] image) {
        ImageSize size = codec.size(ByteSlice.of(image)).orElse(new ImageSize(0, 0, 0));
        return new PictureLayout(Spelling.of(codec), size.width(), size.height(), null, null);
    }

    /** A raw format by any of its names. */
    public static PictureLayout raw(String format, int width, int height) throws IOException {
        return new PictureLayout(rawFormat(format).name(), width, height, null, null);
    }

    /** Whether the bytes are an access unit of H.264 or HEVC. */
    public boolean isVideo() {
        return format.equals("h264") || format.equals("hevc");
    }

    /** The same with the matrix and range that are given. Only YUV and video have them. */
    public PictureLayout withColor(@Nullable String matrix, @Nullable String range) {
        boolean yuv = Formats.find(format).orElse(null) instanceof PixelFormat.Raw raw
                && raw.sampling().family() == Family.YUV;
        return yuv || isVideo()
                ? new PictureLayout(
                        format,
                        width,
                        height,
                        matrix == null ? colorMatrix : matrix,
                        range == null ? colorRange : range)
                : this;
    }

    /** The length of a raw picture, refused before anything is allocated if the job would refuse it. */
    public int rawBytes(Limits limits) throws IOException {
        if (Math.min(width, height) < 1 || Math.max(width, height) > limits.maxSide()) {
            throw new IOException("the size is " + width + "x" + height + ", but a side must be from 1 to "
                    + limits.maxSide() + " (limits.maxSide)");
        }
        long bytes = rawFormat(format).sampling().planes().stream()
                .mapToLong(plane -> (long) plane.rowBytes(width) * plane.rows(height))
                .sum();
        if (bytes > limits.maxDataBytes()) {
            throw new IOException("a frame of " + this + " has " + bytes + " bytes, but limits.maxDataBytes is "
                    + limits.maxDataBytes());
        }
        return (int) bytes;
    }

    private static PixelFormat.Raw rawFormat(String name) throws IOException {
        if (Formats.find(name).orElse(null) instanceof PixelFormat.Raw raw) {
            return raw;
        }
        throw new IOException(Text.quote(name) + " "
                + Formats.ambiguity(name).orElse("is not a raw format; `tensorfeed formats` lists them"));
    }

    @Override
    public String toString() {
        String color = (Objects.toString(colorMatrix, "") + " " + Objects.toString(colorRange, "")).strip();
        return width + "x" + height + " " + format + (color.isEmpty() ? "" : " (" + color + ")");
    }
}
