package io.tensorfeed.stream;

import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What must stay the same within a generation. Two ways to declare one layout give equal values. */
record StreamLayout(String format, int width, int height, List<Plane> planes) {
    static StreamLayout of(Frame frame, ValidFrame valid) {
        String format = Formats.find(frame.format()).orElseThrow().name();
        if (valid instanceof ImageFrame image) {
            return new StreamLayout(format, image.file().width(), image.file().height(), List.of());
        }
        List<Plane> planes = new ArrayList<>();
        for (Plane plane : ((RawFrame) valid).planes()) {
            // An extent bounds what may be read, and moves no pixel.
            planes.add(new Plane(plane.offset(), plane.pitch(), Math.max(1, plane.pixelStride()), null));
        }
        return new StreamLayout(format, frame.width(), frame.height(), planes);
    }

    String describe() {
        String size = format + " " + width + "x" + height;
        return planes.isEmpty()
                ? size
                : planes.stream().map(StreamLayout::describe).collect(Collectors.joining("; ", size + " (", ")"));
    }

    private static String describe(Plane plane) {
        return "offset " + plane.offset() + ", pitch " + plane.pitch()
                + (plane.pixelStride() > 1 ? ", pixelStride " + plane.pixelStride() : "");
    }
}
