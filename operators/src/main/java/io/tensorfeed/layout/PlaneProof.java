package io.tensorfeed.layout;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Plane;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Proves that every row of every plane lies inside the batch entry, and that luma and chroma share no byte.
 *
 * <p>Sides are below 2^16 and pitches at most 2^31, so a span is below 2^48 and fits a {@code long}. Only offsets and
 * extents can be anything at all, and they are compared before they are added to.
 */
final class PlaneProof {
    private PlaneProof() {}

    /** Returns the planes to read by: those declared, or the tight ones where there are none. */
    static List<Plane> prove(Raster raster, List<Plane> declared, int entryBytes) throws RejectedFrameException {
        if (declared.isEmpty()) {
            return tight(raster, entryBytes);
        }
        for (int plane = 0; plane < declared.size(); plane++) {
            checkPitch(raster, plane, declared.get(plane).pitch());
        }
        List<Rows> rows = new ArrayList<>();
        for (int plane = 0; plane < declared.size(); plane++) {
            rows.add(checkBounds(raster, plane, declared.get(plane), entryBytes));
        }
        for (int plane = 1; plane < declared.size(); plane++) {
            checkApart(rows.get(0), rows.get(plane), plane);
        }
        return declared;
    }

    /** A plane's rows in the order of their addresses. */
    private record Rows(long lowest, long stride, int count, int bytes) {
        long start(long row) {
            return lowest + row * stride;
        }

        long end() {
            return start(count - 1L) + bytes;
        }
    }

    private static List<Plane> tight(Raster raster, int entryBytes) throws RejectedFrameException {
        List<Plane> planes = new ArrayList<>();
        long size = 0;
        int firstShort = -1;
        for (int plane = 0; plane < raster.planeCount(); plane++) {
            planes.add(new Plane(size, raster.rowBytes(plane)));
            size += (long) raster.rowBytes(plane) * raster.rows(plane);
            if (size > entryBytes && firstShort < 0) {
                firstShort = plane;
            }
        }
        if (size == entryBytes) {
            return planes;
        }
        String numbers = "with no planes, " + raster.width() + "x" + raster.height() + " in this format is " + size
                + " bytes, but there are " + entryBytes;
        Finding finding = size > entryBytes
                ? Finding.of(
                                FindingCode.PLANE_OUT_OF_BOUNDS,
                                numbers + "; check the format and the size, and send the whole buffer")
                        .withPlane(firstShort)
                : Finding.of(
                        FindingCode.AMBIGUOUS_LAYOUT,
                        numbers + "; if rows or planes are padded, give each plane's offset and pitch");
        throw new RejectedFrameException(finding.withNumbers(size, (long) entryBytes));
    }

    private static void checkPitch(Raster raster, int plane, long pitch) throws RejectedFrameException {
        long rowBytes = raster.rowBytes(plane);
        if (Math.abs(pitch) < rowBytes) {
            throw new RejectedFrameException(Finding.of(
                            FindingCode.PITCH_TOO_SMALL,
                            "plane " + plane + " has a pitch of " + pitch + ", but its row takes " + rowBytes
                                    + " bytes at a width of " + raster.width()
                                    + "; give the pitch in bytes, not pixels, and check the format")
                    .withPlane(plane)
                    .withNumbers(rowBytes, pitch));
        }
    }

    private static Rows checkBounds(Raster raster, int index, Plane plane, int entryBytes)
            throws RejectedFrameException {
        int count = raster.rows(index);
        long stride = Math.abs((long) plane.pitch());
        long toLastRow = (count - 1L) * stride;
        long span = toLastRow + raster.rowBytes(index);
        long below = plane.pitch() < 0 ? toLastRow : 0;
        String shape = " (offset " + plane.offset() + ", " + count + " rows of " + raster.rowBytes(index)
                + " bytes, pitch " + plane.pitch() + ")";
        if (plane.offset() < below) {
            throw outOfBounds(
                    index,
                    null,
                    entryBytes,
                    "starts before the data" + shape + "; the offset is that of the top row" + " and must be at least "
                            + below);
        }
        long lowest = plane.offset() - below;
        if (lowest > entryBytes - span) {
            long needed = lowest + span;
            throw outOfBounds(
                    index,
                    needed < 0 ? null : needed,
                    entryBytes,
                    "needs " + Long.toUnsignedString(needed) + " bytes" + shape + ", but there are " + entryBytes
                            + "; check the offset and the pitch, and send the whole buffer");
        }
        Long extent = plane.extent();
        if (extent != null && extent < span) {
            throw outOfBounds(
                    index,
                    span,
                    extent,
                    "spans " + span + " bytes" + shape + ", but its extent is " + extent
                            + "; check the extent and the pitch");
        }
        return new Rows(lowest, stride, count, raster.rowBytes(index));
    }

    private static RejectedFrameException outOfBounds(
            int plane, @Nullable Long needed, long available, String problem) {
        return new RejectedFrameException(Finding.of(FindingCode.PLANE_OUT_OF_BOUNDS, "plane " + plane + " " + problem)
                .withPlane(plane)
                .withNumbers(needed, available));
    }

    private static void checkApart(Rows luma, Rows chroma, int plane) throws RejectedFrameException {
        if (chroma.lowest >= luma.end() || luma.lowest >= chroma.end()) {
            return;
        }
        for (int row = 0; row < chroma.count; row++) {
            long start = chroma.start(row);
            // Only the first luma row that ends after this row starts can be the first to touch it.
            long lumaRow = Math.max(0, Math.floorDiv(start - luma.lowest - luma.bytes, luma.stride) + 1);
            if (lumaRow < luma.count && luma.start(lumaRow) < start + chroma.bytes) {
                throw new RejectedFrameException(Finding.of(
                                FindingCode.PLANES_OVERLAP,
                                "byte " + Math.max(start, luma.start(lumaRow)) + " is in both the luma plane (bytes "
                                        + luma.lowest
                                        + " to " + (luma.end() - 1) + ") and plane " + plane + " (bytes "
                                        + chroma.lowest + " to "
                                        + (chroma.end() - 1) + "); check that plane's offset")
                        .withPlane(plane));
            }
        }
    }
}
