package io.tensorfeed.layout;

import io.tensorfeed.image.CorruptImageException;
import io.tensorfeed.image.DecodedImage;
import io.tensorfeed.image.ImageFile;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Plane;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compressed image whose structure is whole and whose size is within the limits. Its pixels may yet be corrupt. */
public final class ImageFrame implements ValidFrame {
    private final ImageFile file;
    private final ByteSlice entry;
    private final View picture;

    ImageFrame(ImageFile file, ByteSlice entry, View picture) {
        this.file = file;
        this.entry = entry;
        this.picture = picture;
    }

    @Override
    public View picture() {
        return picture;
    }

    public ImageFile file() {
        return file;
    }

    /** The frame's batch entry, which starts with the file. */
    public ByteSlice entry() {
        return entry;
    }

    /** A decoded image, with a warning if its file was irregular. */
    public record Pixels(RawFrame frame, @Nullable Finding warning) {}

    /** The warning for what {@link JpegFile#irregularity} says. */
    public static @Nullable Finding warningOf(@Nullable String irregularity) {
        return irregularity == null
                ? null
                : Finding.of(
                        FindingCode.IMAGE_IRREGULAR,
                        "the JPEG has all of its blocks, but it " + irregularity
                                + "; some cameras always do this, but if the picture is wrong, check the camera's link");
    }

    /** Decodes the image on the calling thread. */
    public Pixels decodeOnHost() throws RejectedFrameException {
        // ImageIO's copy of the pixels, and ours.
        return HeapShortage.outlast(2 * file.size().decodedBytes(), "to decode the image", this::decode);
    }

    private Pixels decode() throws RejectedFrameException {
        DecodedImage image;
        try {
            image = file.decode();
        } catch (CorruptImageException e) {
            throw RejectedFrameException.corrupt(e);
        }
        Sampling sampling =
                switch (image.samples()) {
                    case GRAY8 -> Sampling.gray(Packing.BYTE, 8);
                    case GRAY16 -> Sampling.gray(Packing.LOW_BITS, 16);
                    case RGB -> Sampling.interleaved(Family.RGB, 3, 0, 1, 2);
                    case YCBCR -> Sampling.interleaved(Family.YUV, 3, 0, 1, 2);
                };
        Raster raster = new Raster(sampling, YuvMatrix.JPEG, file.width(), file.height());
        List<Plane> planes = PlaneProof.prove(raster, List.of(), image.data().length());
        return new Pixels(new RawFrame(raster, picture, image.data(), planes), warningOf(image.irregularity()));
    }
}
