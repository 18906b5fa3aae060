package io.tensorfeed.cli.framelist;

import io.tensorfeed.job.config.text.BadValueException;
import io.tensorfeed.job.config.text.Scalars;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Region;
import java.util.ArrayList;
import java.util.List;

/** One line of a frame list: a frame that has no data yet, and the file that holds it. */
record FrameLine(Frame.Builder frame, String file) {
    static final List<String> FRAME = List.of(
            "streamId",
            "sequence",
            "generation",
            "captureTimeMicros",
            "format",
            "width",
            "height",
            "planes",
            "batchIndex",
            "batchSize",
            "batchStride",
            "colorMatrix",
            "colorRange",
            "crop",
            "rotation",
            "mirror",
            "regions",
            "crc32c",
            "attributes",
            "file");

    private static final List<String> PLANE = List.of("offset", "pitch", "pixelStride", "extent");
    private static final List<String> RECT = List.of("x", "y", "width", "height");
    private static final List<String> REGION = List.of("x", "y", "width", "height", "id");

    /** Checks only that the line is a frame; whether the frame makes sense is for validation to say. */
    static FrameLine parse(String line) throws BadValueException {
        Fields fields = Fields.parse(line, FRAME);
        Fields crop = fields.optionalObject("crop", RECT);
        Frame.Builder frame = Frame.builder(
                        fields.text("streamId"),
                        fields.get("sequence", Scalars::longInteger),
                        fields.text("format"),
                        fields.get("width", Scalars::integer),
                        fields.get("height", Scalars::integer))
                .generation(fields.get("generation", Scalars::longInteger, 0L))
                .captureTimeMicros(fields.optionalLong("captureTimeMicros"))
                .planes(planes(fields))
                .batch(
                        fields.get("batchIndex", Scalars::integer, 0),
                        fields.get("batchSize", Scalars::integer, 1),
                        fields.get("batchStride", Scalars::longInteger, 0L))
                .colorMatrix(fields.optionalText("colorMatrix"))
                .colorRange(fields.optionalText("colorRange"))
                .crop(crop == null ? null : rect(crop))
                .rotation(fields.get("rotation", Scalars::integer, 0))
                .mirror(fields.get("mirror", Scalars::flag, false))
                .regions(regions(fields))
                .crc32c(fields.optionalLong("crc32c"))
                .attributes(fields.strings("attributes"));
        return new FrameLine(frame, fields.text("file"));
    }

    private static List<Plane> planes(Fields frame) throws BadValueException {
        List<Plane> planes = new ArrayList<>();
        for (Fields plane : frame.objects("planes", PLANE)) {
            planes.add(new Plane(
                    plane.get("offset", Scalars::longInteger),
                    plane.get("pitch", Scalars::integer),
                    plane.get("pixelStride", Scalars::integer, 0),
                    plane.optionalLong("extent")));
        }
        return planes;
    }

    private static List<Region> regions(Fields frame) throws BadValueException {
        List<Region> regions = new ArrayList<>();
        for (Fields region : frame.objects("regions", REGION)) {
            Rect box = rect(region);
            regions.add(new Region(box.x(), box.y(), box.width(), box.height(), region.optionalText("id")));
        }
        return regions;
    }

    private static Rect rect(Fields box) throws BadValueException {
        return new Rect(
                box.get("x", Scalars::integer),
                box.get("y", Scalars::integer),
                box.get("width", Scalars::integer),
                box.get("height", Scalars::integer));
    }
}
