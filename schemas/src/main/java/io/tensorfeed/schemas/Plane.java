package io.tensorfeed.schemas;

import org.jspecify.annotations.Nullable;

/**
 * Where one plane lies in a frame's data.
 *
 * @param offset bytes from the start of the batch entry to the first byte of the top row
 * @param pitch bytes from a row to the one below; negative for bottom-up
 * @param pixelStride bytes between {@code i420} chroma samples: 0 or 1 for adjacent, 2 for interleaved planes
 * @param extent bytes that may be read from the plane's lowest address; null for up to the entry's end
 */
public record Plane(
        long offset, int pitch, int pixelStride, @Nullable Long extent) {
    /** A plane of adjacent samples that may be read up to the entry's end. */
    public Plane(long offset, int pitch) {
        this(offset, pitch, 0, null);
    }
}
