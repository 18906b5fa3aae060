package io.tensorfeed.cli.framelist;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.text.BadValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of a frame list, as Jackson binds it. A field that is absent or null keeps the value given here. */
final class FrameLine {
    @Nullable
    String streamId;

    @Nullable
    Long sequence;

    long generation;

    @Nullable
    Long captureTimeMicros;

    @Nullable
    String format;

    @Nullable
    Integer width;

    @Nullable
    Integer height;

    List<PlaneFields> planes = List.of();
    int batchIndex;
    int batchSize = 1;
    long batchStride;

    @Nullable
    String colorMatrix;

    @Nullable
    String colorRange;

    @Nullable
    RectFields crop;

    int rotation;
    boolean mirror;
    List<RegionFields> regions = List.of();

    @Nullable
    Long crc32c;

    Map<String, String> attributes = Map.of();

    @Nullable
    String file;

    static final class PlaneFields {
        @Nullable
        Long offset;

        @Nullable
        Integer pitch;

        int pixelStride;

        @Nullable
        Long extent;
    }

    static class RectFields {
        @Nullable
        Integer x;

        @Nullable
        Integer y;

        @Nullable
        Integer width;

        @Nullable
        Integer height;

        Rect rect(String path) throws BadValueException {
            return new Rect(
                    required(path + ".x", x),
                    required(path + ".y", y),
                    required(path + ".width", width),
                    required(path + ".height", height));
        }
    }

    static final class RegionFields extends RectFields {
        @Nullable
        String id;
    }

    /** The frame, with no data yet. Whether its values make sense is for validation to say. */
    Frame.Builder frame() throws BadValueException {
        List<Plane> framePlanes = new ArrayList<>();
        for (PlaneFields plane : planes) {
            String path = "planes[" + framePlanes.size() + "]";
            long offset = required(path + ".offset", plane.offset);
            framePlanes.add(new Plane(offset, required(path + ".pitch", plane.pitch), plane.pixelStride, plane.extent));
        }
        List<Region> frameRegions = new ArrayList<>();
        for (RegionFields region : regions) {
            Rect box = region.rect("regions[" + frameRegions.size() + "]");
            frameRegions.add(new Region(box.x(), box.y(), box.width(), box.height(), region.id));
        }
        return Frame.builder(
                        required("streamId", streamId),
                        required("sequence", sequence),
                        required("format", format),
                        required("width", width),
                        required("height", height))
                .generation(generation)
                .captureTimeMicros(captureTimeMicros)
                .planes(framePlanes)
                .batch(batchIndex, batchSize, batchStride)
                .colorMatrix(colorMatrix)
                .colorRange(colorRange)
                .crop(crop == null ? null : crop.rect("crop"))
                .rotation(rotation)
                .mirror(mirror)
                .regions(frameRegions)
                .crc32c(crc32c)
                .attributes(attributes);
    }

    static <T> T required(String name, @Nullable T value) throws BadValueException {
        if (value == null) {
            throw new BadValueException(name + " is missing");
        }
        return value;
    }
}
