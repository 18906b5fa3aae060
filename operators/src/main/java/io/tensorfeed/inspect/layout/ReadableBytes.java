package io.tensorfeed.inspect.layout;

import io.tensorfeed.layout.RawFrame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The bytes that a check may read: those of the frame's entry that some plane's extent allows. */
final class ReadableBytes {
    private record Range(long from, long to) {}

    private final List<Range> ranges = new ArrayList<>();

    ReadableBytes(RawFrame frame) {
        long start = frame.entry().offset();
        long end = start + frame.entry().length();
        for (int plane = 0; plane < frame.planes().size(); plane++) {
            Long extent = frame.planes().get(plane).extent();
            long lowest = Rows.declared(frame, plane).start();
            ranges.add(
                    extent == null
                            ? new Range(plane == 0 ? start : lowest, end)
                            : new Range(lowest, lowest + Math.min(extent, end - lowest)));
        }
        ranges.sort(Comparator.comparingLong(Range::from));
    }

    /** The index after the last byte of the unbroken run that starts at {@code from}. */
    long endOfRun(long from) {
        long end = from;
        for (Range range : ranges) {
            if (range.from <= end) {
                end = Math.max(end, range.to);
            }
        }
        return end;
    }

    boolean holds(long from, long length) {
        return from + length <= endOfRun(from);
    }
}
