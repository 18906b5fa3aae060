package io.tensorfeed.cli.picture;

import io.tensorfeed.schemas.Frame;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a source yields: a frame that belongs to no stream yet.
 *
 * @param periodNanos the time from one picture to the next, or 0 where the source does not say
 * @param timing null where the source has no clock
 * @param file the image's name, if it is a file of its own
 */
@SuppressWarnings("ArrayRecordComponent") // Pictures are never compared.
public record Picture(
        PictureLayout layout,
        Orientation orientation,
        long periodNanos,
        @Nullable Timing timing,
        @Nullable String file,
        byte[] data) {
    Picture(PictureLayout layout, byte[] data) {
        this(layout, Orientation.UPRIGHT, 0, null, null, data);
    }

    public Picture(PictureLayout layout, Orientation orientation, Timing timing, byte[] data) {
        this(layout, orientation, 0, timing, null, data);
    }

    public Picture with(PictureLayout otherLayout, byte[] otherData) {
        return new Picture(otherLayout, orientation, periodNanos, timing, file, otherData);
    }

    public Picture with(Orientation other) {
        return new Picture(layout, other, periodNanos, timing, file, data);
    }

    /** The stored pixels as a frame, with no orientation. */
    public Frame.Builder frame(String streamId, long sequence) {
        return Frame.builder(streamId, sequence, layout.format(), layout.width(), layout.height())
                .colorMatrix(layout.colorMatrix())
                .colorRange(layout.colorRange())
                .crc32c(layout.isVideo() ? checksum() : null)
                .data(data);
    }

    /** Video needs one, since a hardware decoder does not report a damaged packet. */
    private Long checksum() {
        CRC32C crc = new CRC32C();
        crc.update(data);
        return crc.getValue();
    }
}
