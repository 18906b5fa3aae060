package io.tensorfeed.inspect.layout;

import io.tensorfeed.layout.RawFrame;

/**
 * Where a plane's rows lie, as declared or as guessed. They are in address order, so bottom-up planes need no care.
 *
 * @param start the index in the frame's array of the lowest row
 */
public record Rows(int start, int stride, int count, int bytes) {
    static Rows declared(RawFrame frame, int plane) {
        int count = frame.raster().rows(plane);
        int pitch = frame.planes().get(plane).pitch();
        int start = frame.rowStart(plane, pitch < 0 ? count - 1 : 0);
        return new Rows(start, Math.abs(pitch), count, frame.raster().rowBytes(plane));
    }

    int row(int index) {
        return start + index * stride;
    }

    long span() {
        return (count - 1L) * stride + bytes;
    }

    long end() {
        return start + span();
    }

    Rows at(int newStart) {
        return new Rows(newStart, stride, count, bytes);
    }

    public static long roundUp(long value, long multiple) {
        return (value + multiple - 1) / multiple * multiple;
    }
}
