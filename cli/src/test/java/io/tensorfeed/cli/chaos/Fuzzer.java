package io.tensorfeed.cli.chaos;

import com.sun.management.ThreadMXBean;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A program that feeds damaged records to the three decoders, and on to the converter where one is still a frame. */
final class Fuzzer {
    private static final int HEADER_BYTES = 10;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Fuzzer() {}

    /** The arguments are the seed and the number of records. Any other exception than a refusal ends the process. */
    public static void main(String[] args) throws Exception {
        Random random = new Random(Long.parseLong(args[0]));
        ConverterSettings settings = ConfigLoader.parse(
                        "recipes: {whole: {width: 8, height: 8}, parts: {each: region, width: 4, height: 4}}",
                        Path.of("."),
                        Map.of())
                .converterSettings(Backend.CPU);
        Map<String, Integer> outcomes = new TreeMap<>();
        long mostBytes = 0;
        List<FrameResult> results = new ArrayList<>();
        try (Converter converter = Converter.open(settings, Slot.named("fuzzer"), results::add)) {
            converter.submit(FrameInput.of(frame(random)));
            converter.drain();
            FrameResult good = results.remove(0);
            List<byte[]> records = List.of(
                    FrameCodec.encode(frame(random)),
                    TensorCodec.encode(good.tensors().get(0)),
                    FrameEventCodec.encode(good.event()));
            int count = Integer.parseInt(args[1]);
            for (int number = 0; number < count; number++) {
                int type = Math.max(0, random.nextInt(5) - 2);
                byte[] record = damage(records.get(type), random);
                long before = THREADS.getCurrentThreadAllocatedBytes();
                try {
                    outcomes.merge(feed(type, record, converter, results), 1, Integer::sum);
                } catch (RuntimeException | Error e) {
                    throw new AssertionError("the record " + HexFormat.of().formatHex(record), e);
                }
                // The first records also load classes.
                if (number > count / 2) {
                    mostBytes = Math.max(mostBytes, THREADS.getCurrentThreadAllocatedBytes() - before);
                }
            }
        }
        outcomes.forEach((outcome, count) -> System.out.println(outcome + "=" + count));
        System.out.println("mostBytes=" + mostBytes);
    }

    private static String feed(int type, byte[] record, Converter converter, List<FrameResult> results) {
        try {
            if (type > 0) {
                Object decoded = type == 1 ? TensorCodec.decode(record) : FrameEventCodec.decode(record);
                return decoded.getClass().getSimpleName();
            }
            converter.submit(FrameInput.of(FrameCodec.decode(record)));
            converter.drain();
            return results.remove(0).event().status();
        } catch (UnreadableRecordException e) {
            return "unreadable";
        }
    }

    private static Frame frame(Random random) {
        return Frame.builder("cam", 1, "nv12", 6, 4)
                .captureTimeMicros(1L)
                .planes(new Plane(0, 8), new Plane(32, 8))
                .crop(new Rect(1, 1, 4, 3))
                .regions(List.of(new Region(0, 0, 2, 2, "door")))
                .attributes(Map.of("site", "dock"))
                .data(Pictures.noise(48, random))
                .build();
    }

    private static byte[] damage(byte[] good, Random random) {
        int at = random.nextInt(HEADER_BYTES, good.length);
        return switch (random.nextInt(8)) {
            case 0 -> Pictures.noise(random.nextInt(200), random);
            case 1 -> splice(good, at, Pictures.noise(random.nextInt(200), random), good.length);
            case 2 -> Arrays.copyOf(good, random.nextInt(good.length));
            case 3 -> splice(good, at, Pictures.noise(1, random), at + 1);
            // Most numbers here take one byte, so this is often a whole field: a length, a count, a size or an offset.
            default -> splice(good, at, hugeNumber(random), at + 1);
        };
    }

    /** Avro's encoding of a power of two or its neighbour, of either sign. */
    private static byte[] hugeNumber(Random random) {
        long value = ((1L << random.nextInt(8, 64)) - random.nextInt(2)) * (random.nextInt(4) == 0 ? -1 : 1);
        long zigzag = (value << 1) ^ (value >> 63);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (; (zigzag & ~0x7FL) != 0; zigzag >>>= 7) {
            out.write((int) (zigzag | 0x80));
        }
        out.write((int) zigzag);
        return out.toByteArray();
    }

    private static byte[] splice(byte[] bytes, int from, byte[] middle, int to) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, from);
        out.writeBytes(middle);
        out.write(bytes, to, bytes.length - to);
        return out.toByteArray();
    }
}
