package io.tensorfeed.cli.doctor;

import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.layout.PlaneShape;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** What a frame says of its bytes, with every plane spelt out. */
record Descriptor(PixelFormat.Raw format, int width, int height, List<Plane> planes) {
    static Descriptor tight(PixelFormat.Raw format, int width, int height) {
        List<PlaneShape> shapes = format.sampling().planes();
        return following(
                format,
                width,
                height,
                shapes.stream().map(shape -> shape.rowBytes(width)).toList());
    }

    /** With this pitch for the first plane, and the others' in proportion. */
    static Descriptor pitched(PixelFormat.Raw format, int width, int height, int pitch) {
        List<PlaneShape> shapes = format.sampling().planes();
        PlaneShape first = shapes.get(0);
        List<Integer> pitches = new ArrayList<>(List.of(pitch));
        for (PlaneShape shape : shapes.subList(1, shapes.size())) {
            long scaled = Math.abs((long) pitch) * shape.rowBytes(2) / first.rowBytes(2);
            pitches.add(Integer.signum(pitch) * (int) Math.max(scaled, shape.rowBytes(width)));
        }
        return following(format, width, height, pitches);
    }

    private static Descriptor following(PixelFormat.Raw format, int width, int height, List<Integer> pitches) {
        List<Plane> planes = new ArrayList<>();
        long start = 0;
        for (int plane = 0; plane < pitches.size(); plane++) {
            int pitch = pitches.get(plane);
            long rows = format.sampling().planes().get(plane).rows(height);
            planes.add(new Plane(pitch < 0 ? start - (rows - 1) * pitch : start, pitch));
            start += rows * Math.abs((long) pitch);
        }
        return new Descriptor(format, width, height, List.copyOf(planes));
    }

    /** With another pitch for one plane, and the planes following each other again. */
    Descriptor withPitch(int plane, int pitch) {
        if (plane == 0) {
            return pitched(format, width, height, pitch);
        }
        List<Integer> pitches = new ArrayList<>(Collections.nCopies(planes.size(), pitch));
        pitches.set(0, pitch());
        return following(format, width, height, pitches);
    }

    Descriptor withOffset(int plane, long offset) {
        List<Plane> moved = new ArrayList<>(planes);
        moved.set(plane, new Plane(offset, planes.get(plane).pitch()));
        return new Descriptor(format, width, height, List.copyOf(moved));
    }

    int pitch() {
        return planes.get(0).pitch();
    }

    int rows(int plane) {
        return format.sampling().planes().get(plane).rows(height);
    }

    int rowBytes(int plane) {
        return format.sampling().planes().get(plane).rowBytes(width);
    }

    long stride(int plane) {
        return Math.abs((long) planes.get(plane).pitch());
    }

    /** From the plane's first byte in memory to its last. */
    long span(int plane) {
        return (rows(plane) - 1) * stride(plane) + rowBytes(plane);
    }

    long lowest(int plane) {
        Plane declared = planes.get(plane);
        return declared.offset() + Math.min(0, (rows(plane) - 1L) * declared.pitch());
    }

    /** The fewest bytes that hold the frame. */
    long leastBytes() {
        return lowest(planes.size() - 1) + span(planes.size() - 1);
    }

    /** The bytes that hold the frame if its last row is padded like the others. */
    long bytes() {
        int last = planes.size() - 1;
        return lowest(last) + rows(last) * stride(last);
    }

    Frame.Builder frame(byte[] data) {
        return Frame.builder("dump", 0, format.name(), width, height)
                .planes(planes)
                .data(data);
    }

    /** The fields as a frame list has them. */
    String json() {
        return "{\"format\": \"" + format.name() + "\", \"width\": " + width + ", \"height\": " + height
                + ", \"planes\": "
                + planes.stream()
                        .map(plane -> "{\"offset\": " + plane.offset() + ", \"pitch\": " + plane.pitch() + "}")
                        .collect(Collectors.joining(", ", "[", "]"))
                + "}";
    }
}
