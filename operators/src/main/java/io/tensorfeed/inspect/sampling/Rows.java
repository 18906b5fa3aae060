package io.tensorfeed.inspect.sampling;

import io.tensorfeed.layout.RawFrame;

/**
 * One reading of where a plane's rows lie, in the order of their addresses: the checks need not know which way is up.
 *
 * @param start the index in the frame's array of the lowest row
 */
public record Rows(int start, int stride, int count, int bytes) {
    public static Rows declared(RawFrame frame, int plane) {
        int count = frame.raster().rows(plane);
        int pitch = frame.planes().get(plane).pitch();
        int start = frame.rowStart(plane, pitch < 0 ? count - 1 : 0);
        return new Rows(start, Math.abs(pitch), count, frame.raster().rowBytes(plane));
    }

    public int row(int index) {
        return start + index * stride;
    }

    public long span() {
        return (count - 1L) * stride + bytes;
    }

    public long end() {
        return start + span();
    }

    public Rows at(int newStart) {
        return new Rows(newStart, stride, count, bytes);
    }

    public static long roundUp(long value, long multiple) {
        return (value + multiple - 1) / multiple * multiple;
    }
}
