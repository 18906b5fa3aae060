package io.tensorfeed.layout;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Plane;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Proves that every row of every plane lies inside the batch entry, and that planes share no byte, but for U and V.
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
            checkApart(rows, 0, plane);
        }
        if (raster.sampling().family() == Family.RGB && declared.size() == 3) {
            checkApart(rows, 1, 2);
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
                    "starts before the data" + shape + "; the offset is that of the top row and must be at least "
                            + below
                            + tightHint(raster, entryBytes)
                                    .map(hint -> "; " + hint)
                                    .orElse(""));
        }
        long lowest = plane.offset() - below;
        if (lowest > entryBytes - span) {
            long needed = lowest + span;
            throw outOfBounds(
                    index,
                    needed < 0 ? null : needed,
                    entryBytes,
                    "needs " + Long.toUnsignedString(needed) + " bytes" + shape + ", but there are " + entryBytes + "; "
                            + tightHint(raster, entryBytes)
                                    .orElse("check the offset and the pitch, and send the whole buffer"));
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

    /** Data of exactly a tight frame's length is whole, so it is the planes that are wrong. */
    private static Optional<String> tightHint(Raster raster, int entryBytes) {
        long tight = IntStream.range(0, raster.planeCount())
                .mapToLong(plane -> (long) raster.rowBytes(plane) * raster.rows(plane))
                .sum();
        return tight != entryBytes
                ? Optional.empty()
                : Optional.of("the data is exactly a tight frame, which means a pitch of " + raster.rowBytes(0)
                        + ": leave the planes out, or give that pitch and the offsets that follow from it");
    }

    private static RejectedFrameException outOfBounds(
            int plane, @Nullable Long needed, long available, String problem) {
        return new RejectedFrameException(Finding.of(FindingCode.PLANE_OUT_OF_BOUNDS, "plane " + plane + " " + problem)
                .withPlane(plane)
                .withNumbers(needed, available));
    }

    private static void checkApart(List<Rows> planes, int earlier, int plane) throws RejectedFrameException {
        Rows first = planes.get(earlier);
        Rows second = planes.get(plane);
        if (second.lowest >= first.end() || first.lowest >= second.end()) {
            return;
        }
        for (int row = 0; row < second.count; row++) {
            long start = second.start(row);
            // Of the other plane's rows, only the first that ends after this row starts can be the first to touch it.
            long other = Math.max(0, Math.floorDiv(start - first.lowest - first.bytes, first.stride) + 1);
            if (other < first.count && first.start(other) < start + second.bytes) {
                throw new RejectedFrameException(Finding.of(
                                FindingCode.PLANES_OVERLAP,
                                "byte " + Math.max(start, first.start(other)) + " is in both plane " + earlier
                                        + " (bytes " + first.lowest + " to " + (first.end() - 1) + ") and plane "
                                        + plane + " (bytes " + second.lowest + " to " + (second.end() - 1)
                                        + "); check that plane's offset")
                        .withPlane(plane));
            }
        }
    }
}
