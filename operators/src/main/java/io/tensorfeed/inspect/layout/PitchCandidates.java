package io.tensorfeed.inspect.layout;

import io.tensorfeed.layout.PlaneShape;
import io.tensorfeed.layout.RawFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * The other pitches that a plane could have: those that the usual alignments or the data's length give, and that fit.
 * Its rows are like {@code declared}, with pixels stored as {@code shape} says.
 */
record PitchCandidates(RawFrame frame, ReadableBytes readable, int plane, PlaneShape shape, Rows declared) {
    private static final int MOST_BYTE_ALIGNMENT = 4096;
    private static final int MOST_PIXEL_ALIGNMENT = 256;
    private static final int MOST_ROW_ALIGNMENT = 64;

    List<Rows> list() {
        long others = 0;
        for (int other = 0; plane == 0 && other + 1 < frame.planes().size(); other++) {
            others += (long) frame.raster().rowBytes(other + 1) * frame.raster().rows(other + 1) / 2;
        }
        boolean bottomUp = frame.planes().get(plane).pitch() < 0;
        List<Rows> fitting = new ArrayList<>();
        for (long stride : strides()) {
            long span = (declared.count() - 1) * stride + declared.bytes();
            if (stride < declared.bytes()
                    || stride == declared.stride()
                    || span + others > frame.entry().length()) {
                continue;
            }
            // A bottom-up plane's offset may have been worked out from the wrong pitch, or may be right.
            long[] starts =
                    bottomUp ? new long[] {declared.start(), declared.end() - span} : new long[] {declared.start()};
            for (long start : starts) {
                if (readable.holds(start, span)) {
                    fitting.add(new Rows((int) start, (int) stride, declared.count(), declared.bytes()));
                }
            }
        }
        return fitting;
    }

    private SortedSet<Long> strides() {
        SortedSet<Long> strides = new TreeSet<>();
        for (int bytes = 1; bytes <= MOST_BYTE_ALIGNMENT; bytes *= 2) {
            strides.add(Rows.roundUp(declared.bytes(), bytes));
        }
        for (int pixels = 2; pixels <= MOST_PIXEL_ALIGNMENT; pixels *= 2) {
            strides.add((long) shape.rowBytes((int) Rows.roundUp(frame.raster().width(), pixels)));
        }
        long room = readable.endOfRun(declared.start()) - declared.start();
        addFilling(strides, room, 4);
        if (plane == 0 && frame.planes().size() > 1) {
            addFilling(strides, room, quartersOfLuma(frame));
        }
        for (int other = 0; other < frame.planes().size(); other++) {
            Rows rows = Rows.declared(frame, other);
            addFilling(strides, rows.start() - declared.start(), 4);
            if (other != plane) {
                strides.addAll(List.of((long) rows.stride(), rows.stride() / 2L, rows.stride() * 2L));
            }
        }
        if (frame.planes().get(plane).pitch() < 0) {
            addFilling(strides, declared.end() - frame.entry().offset(), 4);
        }
        return strides;
    }

    /** The size of all the planes, in quarters of the first. */
    private static int quartersOfLuma(RawFrame frame) {
        double bytes = 0;
        for (int plane = 0; plane < frame.planes().size(); plane++) {
            int pixelStride = Math.max(1, frame.planes().get(plane).pixelStride());
            bytes += (double) frame.raster().rowBytes(plane) * frame.raster().rows(plane) / pixelStride;
        }
        return (int) Math.round(
                        2 * bytes / frame.raster().rowBytes(0) / frame.raster().rows(0))
                * 2;
    }

    /** Adds each stride at which {@code quarters}/4 of the rows, as declared or rounded up, fill {@code room}. */
    private void addFilling(SortedSet<Long> strides, long room, int quarters) {
        if (room <= 0) {
            return;
        }
        // Rounded down, so that a short trailer does not hide the pitch.
        strides.add(4 * room / ((long) quarters * declared.count()));
        for (int alignment = 1; alignment <= MOST_ROW_ALIGNMENT; alignment *= 2) {
            long count = Rows.roundUp(Rows.roundUp(declared.count(), alignment) * quarters, 4) / 4;
            if (room % count == 0) {
                strides.add(room / count);
            }
            if ((room - declared.bytes()) % (count - 1) == 0) {
                strides.add((room - declared.bytes()) / (count - 1));
            }
        }
    }
}
