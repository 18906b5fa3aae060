package io.tensorfeed.cli.framelist;

import static java.util.Objects.requireNonNullElse;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.text.BadValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of a frame list, as Jackson binds it. A field that the line leaves out is null. */
record FrameLine(
        @Nullable String streamId,
        @Nullable Long sequence,
        @Nullable Long generation,
        @Nullable Long captureTimeMicros,
        @Nullable String format,
        @Nullable Integer width,
        @Nullable Integer height,
        @Nullable List<PlaneFields> planes,
        @Nullable Integer batchIndex,
        @Nullable Integer batchSize,
        @Nullable Long batchStride,
        @Nullable String colorMatrix,
        @Nullable String colorRange,
        @Nullable CropFields crop,
        @Nullable Integer rotation,
        @Nullable Boolean mirror,
        @Nullable List<RegionFields> regions,
        @Nullable Long crc32c,
        @Nullable Map<String, String> attributes,
        @Nullable String file) {

    record PlaneFields(
            @Nullable Long offset,
            @Nullable Integer pitch,
            @Nullable Integer pixelStride,
            @Nullable Long extent) {}

    record RegionFields(
            @Nullable Integer x,
            @Nullable Integer y,
            @Nullable Integer width,
            @Nullable Integer height,
            @Nullable String id) {}

    record CropFields(
            @Nullable Integer x,
            @Nullable Integer y,
            @Nullable Integer width,
            @Nullable Integer height) {
        Rect rect(String path) throws BadValueException {
            return new Rect(
                    required(path + ".x", x),
                    required(path + ".y", y),
                    required(path + ".width", width),
                    required(path + ".height", height));
        }
    }

    /** The frame, with no data yet. Whether its values make sense is for validation to say. */
    Frame.Builder frame() throws BadValueException {
        List<Plane> framePlanes = new ArrayList<>();
        for (PlaneFields plane : requireNonNullElse(planes, List.<PlaneFields>of())) {
            String path = "planes[" + framePlanes.size() + "]";
            long offset = required(path + ".offset", plane.offset);
            int pitch = required(path + ".pitch", plane.pitch);
            framePlanes.add(new Plane(offset, pitch, requireNonNullElse(plane.pixelStride, 0), plane.extent));
        }
        List<Region> frameRegions = new ArrayList<>();
        for (RegionFields region : requireNonNullElse(regions, List.<RegionFields>of())) {
            Rect box = new CropFields(region.x, region.y, region.width, region.height)
                    .rect("regions[" + frameRegions.size() + "]");
            frameRegions.add(new Region(box.x(), box.y(), box.width(), box.height(), region.id));
        }
        return Frame.builder(
                        required("streamId", streamId),
                        required("sequence", sequence),
                        required("format", format),
                        required("width", width),
                        required("height", height))
                .generation(requireNonNullElse(generation, 0L))
                .captureTimeMicros(captureTimeMicros)
                .planes(framePlanes)
                .batch(
                        requireNonNullElse(batchIndex, 0),
                        requireNonNullElse(batchSize, 1),
                        requireNonNullElse(batchStride, 0L))
                .colorMatrix(colorMatrix)
                .colorRange(colorRange)
                .crop(crop == null ? null : crop.rect("crop"))
                .rotation(requireNonNullElse(rotation, 0))
                .mirror(requireNonNullElse(mirror, false))
                .regions(frameRegions)
                .crc32c(crc32c)
                .attributes(requireNonNullElse(attributes, Map.of()));
    }

    static <T> T required(String name, @Nullable T value) throws BadValueException {
        if (value == null) {
            throw new BadValueException(name + " is missing");
        }
        return value;
    }
}
