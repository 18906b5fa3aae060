package io.tensorfeed.cli.send.picture;

import io.tensorfeed.schemas.Frame;
import org.jspecify.annotations.Nullable;

/**
 * What a source yields: a frame that belongs to no stream yet.
 *
 * @param periodNanos the time from one picture to the next, or 0 where the source does not say
 * @param file the image's name, if it is a file of its own
 */
@SuppressWarnings("ArrayRecordComponent") // Pictures are never compared.
public record Picture(
        PictureLayout layout,
        Orientation orientation,
        long periodNanos,
        @Nullable String file,
        byte[] data) {
    Picture(PictureLayout layout, byte[] data) {
        this(layout, Orientation.UPRIGHT, 0, null, data);
    }

    public Picture with(PictureLayout otherLayout, byte[] otherData) {
        return new Picture(otherLayout, orientation, periodNanos, file, otherData);
    }

    public Picture with(Orientation other) {
        return new Picture(layout, other, periodNanos, file, data);
    }

    /** The stored pixels as a frame, with no orientation. */
    public Frame.Builder frame(String streamId, long sequence) {
        return Frame.builder(streamId, sequence, layout.format(), layout.width(), layout.height())
                .colorMatrix(layout.colorMatrix())
                .colorRange(layout.colorRange())
                .data(data);
    }
}
