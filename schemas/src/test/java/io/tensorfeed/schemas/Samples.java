package io.tensorfeed.schemas;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.avro.Schema;

/** Records in which every field is set, and no two neighbours are alike. */
final class Samples {
    static final Map<String, String> ATTRIBUTES = new TreeMap<>(Map.of("site", "Kraków", "z", ""));
    static final Source SOURCE = new Source("frames", 3, 5_000_000_000L);

    static final Frame FRAME = Frame.builder("dock-1", Long.MAX_VALUE, "nv12", 1920, 1080)
            .generation(7)
            .captureTimeMicros(1_700_000_000_000_000L)
            .planes(new Plane(16, -2048, 2, 4096L), new Plane(9, 2048))
            .batch(1, 4, 1L << 33)
            .colorMatrix("bt709")
            .colorRange("full")
            .crop(new Rect(1, 2, 3, 4))
            .rotation(270)
            .mirror(true)
            .regions(List.of(new Region(-5, 6, 7, 8, "door"), new Region(9, 10, 11, 12, null)))
            .crc32c(0xFFFF_FFFFL)
            .attributes(ATTRIBUTES)
            .data(ByteSlice.of(new byte[] {9, 1, 2, 3, 9}, 1, 3))
            .build();

    static final Tensor TENSOR = new Tensor(
            "dock-1",
            41,
            7,
            -1L,
            ATTRIBUTES,
            SOURCE,
            1,
            2,
            "detector",
            "0123456789abcdef",
            5,
            "door",
            "float16",
            "chw",
            List.of(3, 2, 1),
            "bgr",
            255,
            List.of(.1f, .2f, .3f),
            List.of(.4f, .5f, .6f),
            1080,
            1920,
            new Rect(1, 2, 3, 4),
            90,
            true,
            .25,
            .5,
            -1.5,
            140,
            List.of("REGION_CLIPPED"),
            Tensor.RAW,
            ByteSlice.of(new byte[] {9, 4, 5, 6, 9}, 1, 3));

    static final Prediction PREDICTION = new Prediction(
            "dock-1",
            41,
            7,
            -1L,
            ATTRIBUTES,
            SOURCE,
            1,
            2,
            "people",
            "0123456789abcdef",
            5,
            "door",
            1080,
            1920,
            new Rect(1, 2, 3, 4),
            90,
            true,
            .25,
            .5,
            -1.5,
            140,
            List.of("REGION_CLIPPED"),
            List.of(new Detection(1.5f, 2, 3, 4, .75f, 6, "person"), new Detection(5, 6, 7, 8, .5f, 9, null)),
            List.of(
                    new ModelOutput(
                            "embeds", "float16", List.of(1, 2), ByteSlice.of(new byte[] {9, 0, 60, 0, -64, 9}, 1, 4)),
                    new ModelOutput("moving", "bool", List.of(), ByteSlice.of(new byte[] {1}))));

    static final FrameEvent EVENT = new FrameEvent(
            FrameEvent.KIND_FRAME,
            "dock-1",
            41L,
            7L,
            -1L,
            ATTRIBUTES,
            SOURCE,
            FrameEvent.ACCEPTED,
            List.of(
                    new Finding("A", Finding.WARNING, "text", "detector", 5, 1, 1920L, 1900L),
                    Finding.of(FindingCode.NO_RECIPE, "none")),
            List.of(TENSOR.summary()),
            "cuda",
            "GPU 0",
            "nvjpeg",
            Map.of("total", 1234L));

    interface Decoder<T> {
        T decode(byte[] bytes) throws UnreadableRecordException;
    }

    record Sample<T>(Schema schema, T value, Function<T, byte[]> encoder, Decoder<T> decoder) {
        byte[] bytes() {
            return encoder.apply(value);
        }

        @Override
        public String toString() {
            return schema.getName();
        }
    }

    private Samples() {}

    static List<Sample<?>> all() {
        return List.of(
                new Sample<>(FrameCodec.schema(), FRAME, FrameCodec::encode, FrameCodec::decode),
                new Sample<>(TensorCodec.schema(), TENSOR, TensorCodec::encode, TensorCodec::decode),
                new Sample<>(PredictionCodec.schema(), PREDICTION, PredictionCodec::encode, PredictionCodec::decode),
                new Sample<>(FrameEventCodec.schema(), EVENT, FrameEventCodec::encode, FrameEventCodec::decode));
    }
}
