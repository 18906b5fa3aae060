package io.tensorfeed.fuzz;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.cpu.PixelReader;
import io.tensorfeed.inspect.PixelInspector;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.RecordType;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchema;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.TestImages;
import io.tensorfeed.testing.Works;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;

/** A record's value goes to every codec. A frame is then validated, inspected and read, as the job would. */
final class RecordInputs {
    private static final Limits SMALL = new Limits(512, 1 << 18, 256, 1 << 10, 64 << 10, 1 << 20);

    /** A writer's schema that is not ours, so that Avro's resolution is fuzzed too. */
    private static final WriterSchema LATER = new WriterSchema(
            new Schema.Parser()
                    .parse(
                            FrameCodec.schema()
                                    .toString()
                                    .replaceFirst(
                                            "\"fields\":\\[",
                                            "$0{\"name\":\"later\",\"type\":{\"type\":\"map\",\"values\":{\"type\":\"array\",\"items\":\"null\"}}},")));

    private static final WriterSchema CURRENT = new WriterSchema(FrameCodec.schema());
    private static final WriterSchemas REGISTRY = id -> id == 1 ? CURRENT : LATER;

    private interface Codec {
        void decode() throws UnreadableRecordException;
    }

    private RecordInputs() {}

    static void read(byte[] value) {
        List<Codec> codecs = List.of(
                () -> admit(FrameCodec.decode(value, REGISTRY)),
                () -> FrameCodec.decodeHead(value, REGISTRY),
                () -> TensorCodec.decode(value),
                () -> FrameEventCodec.decode(value),
                () -> PredictionCodec.decode(value));
        for (Codec codec : codecs) {
            try {
                codec.decode();
            } catch (UnreadableRecordException refused) {
                FuzzTarget.require(!refused.finding().message().isEmpty(), "a refusal with no reason");
            }
        }
    }

    static void admit(Frame frame) {
        try {
            ValidFrame valid = new Validator(SMALL).validate(frame, picture -> {});
            if (valid instanceof VideoFrame) {
                return;
            }
            new PixelInspector().inspect(frame, valid);
            RawFrame raw = valid instanceof ImageFrame image ? decoded(image) : (RawFrame) valid;
            new PixelReader(raw.raster(), raw.array(), raw::rowStart)
                    .readStored(raw.raster().width() - 1, raw.raster().height() - 1, new int[3]);
        } catch (RejectedFrameException rejected) {
            FuzzTarget.require(!rejected.finding().message().contains("the heap has no room"), "the heap ran out");
        }
    }

    private static RawFrame decoded(ImageFrame image) throws RejectedFrameException {
        image.file().exif();
        return image.decodeOnHost().frame();
    }

    static List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        RandomFrames random = new RandomFrames(1);
        for (PixelFormat.Raw format : RandomFrames.RAW_FORMATS) {
            seeds.add(FrameCodec.encode(random.frame(format, 22, seeds.size() % 8)));
        }
        Frame frame = Frame.builder("camera", 1, "gray8", 2, 2)
                .attributes(Map.of("site", "dock"))
                .data(new byte[4])
                .build();
        byte[] framed = FrameCodec.encode(frame, Framing.confluent(2));
        seeds.add(FrameCodec.encode(frame, Framing.confluent(1)));
        seeds.add(TestImages.splice(framed, 5, 0, (byte) 0));
        ConverterSettings settings = ConverterSettings.of(Works.AS_IS).withBackend(Backend.CPU);
        try (Converter converter = Converter.open(settings, Slot.named("seeds"), result -> {
            seeds.add(FrameEventCodec.encode(result.event()));
            seeds.add(TensorCodec.encode(result.tensors().get(0)));
        })) {
            converter.submit(FrameInput.of(frame));
            converter.drain();
        }
        // Zeros are the empty value of every field.
        seeds.add(Arrays.copyOf(RecordType.PREDICTION.header(), 120));
        return seeds;
    }
}
