package io.tensorfeed.inspect;

import io.tensorfeed.inspect.content.Fingerprint;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.stream.Freezes;
import io.tensorfeed.stream.StreamState;
import io.tensorfeed.testing.TestImages;
import java.awt.image.BufferedImage;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/**
 * Measures the thread's CPU time for {@link PixelInspector#inspect} and {@link Freezes} together, on 1080p frames whose
 * raw pixels are in no cache. Each stream repeats one picture; tools/measure-inspection runs it.
 */
public final class InspectionCost {
    private static final int COPIES = 128;
    private static final int PASSES = 96;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** Reading this between passes pushes the frames out of the caches. */
    private static final long[] BALLAST = new long[16 << 20];

    private static long sink;

    private InspectionCost() {}

    public static void main(String[] args) {
        Picture scene = Picture.scene(1920, 1080, 1);
        Picture black = Picture.flat(1920, 1080, 0);
        Storage tight = Storage.tight("nv12", 1920, 1080);
        Storage padded = tight.withPitch(2048).withRows(1088);
        Storage bgra = Storage.tight("bgra", 1920, 1080).withPitch(8192);
        IntFunction<String> cameras = frame -> "camera-" + frame % 4;
        Arrays.fill(BALLAST, 1);

        System.out.println("Microseconds a frame, mean of " + COPIES * PASSES + " after as many that warm the JVM:");
        measure("nv12, tight", tight.store(scene), tight::declare, cameras);
        measure("nv12, padded rows and height", padded.store(scene), padded::declare, cameras);
        measure("bgra, padded rows", bgra.store(scene), bgra::declare, cameras);
        measure("nv12, wrong pitch", padded.store(scene), tight::declare, cameras);
        measure("nv12, padded, ids never repeat", padded.store(scene), padded::declare, frame -> "id-" + frame);
        measure("nv12, padded, blank", padded.store(black), padded::declare, cameras);
        measure("jpeg", jpeg(scene), (id, data) -> TestImages.frame(data), cameras);
        measure("jpeg, blank", jpeg(black), (id, data) -> TestImages.frame(data), cameras);
        System.out.println("(checksum " + Long.toHexString(sink) + ")");
    }

    private static byte[] jpeg(Picture picture) {
        return TestImages.jpeg(picture.image(BufferedImage.TYPE_3BYTE_BGR));
    }

    private static void measure(
            String name, byte[] data, BiFunction<String, byte[], Frame.Builder> declare, IntFunction<String> ids) {
        byte[][] copies = new byte[COPIES][];
        Arrays.setAll(copies, copy -> data.clone());
        PixelInspector inspector = new PixelInspector();
        Freezes freezes = new Freezes(Fingerprint::ofAll);
        Map<String, StreamState> states = new HashMap<>();
        StreamState[] streams = new StreamState[COPIES];
        Frame[] frames = new Frame[COPIES];
        ValidFrame[] proofs = new ValidFrame[COPIES];
        long nanos = 0;
        for (int pass = -PASSES; pass < PASSES; pass++) {
            for (int line = 0; line < BALLAST.length; line += 8) {
                sink += BALLAST[line];
            }
            // As in the job, a frame's fields were just made and validated; that reads no raw pixel.
            for (int copy = 0; copy < COPIES; copy++) {
                frames[copy] = declare.apply(ids.apply((pass + PASSES) * COPIES + copy), copies[copy])
                        .build();
                proofs[copy] = Storage.prove(frames[copy]);
                streams[copy] = states.computeIfAbsent(frames[copy].streamId(), id -> new StreamState());
            }
            long before = THREADS.getCurrentThreadCpuTime();
            for (int copy = 0; copy < COPIES; copy++) {
                sink += inspector.inspect(frames[copy], proofs[copy]).size();
                sink += freezes.repeats(streams[copy], proofs[copy]) ? 1 : 0;
            }
            nanos += pass < 0 ? 0 : THREADS.getCurrentThreadCpuTime() - before;
        }
        long before = THREADS.getCurrentThreadCpuTime();
        for (int copy = 0; copy < COPIES; copy++) {
            sink += new PixelInspector().inspect(frames[copy], proofs[copy]).size();
            sink += new Freezes(Fingerprint::ofAll).repeats(new StreamState(), proofs[copy]) ? 1 : 0;
        }
        long first = THREADS.getCurrentThreadCpuTime() - before;
        System.out.printf(
                "%-32s %6.1f   (a stream's first frame: %.0f)%n",
                name, nanos / 1e3 / COPIES / PASSES, first / 1e3 / COPIES);
    }
}
