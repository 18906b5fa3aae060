package io.tensorfeed.cli.demo;

import io.tensorfeed.cli.images.Images;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.settings.Spelling;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A camera of the live demo. It plays a loop that is drawn once, so that it costs next to nothing. */
final class LiveCamera {
    /** Frames a second. */
    static final int RATE = 5;

    private static final int WIDTH = 640;
    private static final int HEIGHT = 360;
    private static final int BLUR_RADIUS = 12;

    /** The loose cable holds for the first seconds of each round. */
    private static final int PLUGGED_TICKS = 15 * RATE;

    private static final int ROUND_TICKS = 180 * RATE;
    private static final int FIRST_PLUGGED_TICKS = 3 * RATE;

    private final String id;
    private final LongFunction<Frame.Builder> frames;
    private @Nullable ProducerFault fault;
    private boolean loose;
    private long sequence;

    private LiveCamera(String id, LongFunction<Frame.Builder> frames) {
        this.id = id;
        this.frames = frames;
    }

    /** Sound cameras, of which those of the given kinds that are video, and one for each common failure. */
    static List<LiveCamera> all(List<CameraKind> kinds) {
        LiveCamera gate = filming("gate", 0, UnaryOperator.identity());
        gate.loose = true;
        LiveCamera yard = filming("yard", 1, UnaryOperator.identity());
        yard.fault = ProducerFault.BIT_FLIPPED;
        List<LiveCamera> cameras = new ArrayList<>(
                List.of(gate, yard, filming("cellar", 2, LiveCamera::dark), filming("roof", 5, LiveCamera::blurred)));
        for (int dock = 1; dock <= 4; dock++) {
            cameras.add(filming("dock-" + dock, dock, UnaryOperator.identity()));
        }
        for (CameraKind kind : kinds) {
            String id = Spelling.of(kind);
            if (kind.isVideo()) {
                cameras.add(new LiveCamera(id, sequence -> kind.capture(id, sequence, kind.scene(0, sequence))));
            }
        }
        return cameras;
    }

    private static LiveCamera filming(String id, int scene, UnaryOperator<int[]> lens) {
        Map<Long, byte[]> drawn = new HashMap<>();
        return new LiveCamera(
                id,
                sequence -> Frame.builder(id, sequence, "jpeg", WIDTH, HEIGHT)
                        .data(drawn.computeIfAbsent(
                                sequence % Clip.PICTURES,
                                at -> jpeg(Scene.of(scene, at, WIDTH, HEIGHT, false), lens))));
    }

    String id() {
        return id;
    }

    /** What it sends at this tick, of which there are {@link #RATE} a second. */
    Optional<byte[]> record(long tick) {
        if (loose && tick % ROUND_TICKS >= (tick < ROUND_TICKS ? FIRST_PLUGGED_TICKS : PLUGGED_TICKS)) {
            return Optional.empty();
        }
        Frame.Builder frame = frames.apply(sequence++).captureTimeMicros(System.currentTimeMillis() * 1000);
        // A broken camera's first second is sound, so that there is a picture of it.
        return Optional.of(fault == null || tick < RATE ? FrameCodec.encode(frame.build()) : fault.spoil(frame));
    }

    private static byte[] jpeg(Scene scene, UnaryOperator<int[]> lens) {
        int[] pixels = new int[WIDTH * HEIGHT];
        Arrays.setAll(pixels, at -> scene.rgb(at % WIDTH, at / WIDTH));
        BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
        image.getRaster().setDataElements(0, 0, WIDTH, HEIGHT, lens.apply(pixels));
        return Images.encode(image, "jpeg");
    }

    /** A sixteenth of the light, and the sensor's noise. */
    private static int[] dark(int[] pixels) {
        return Arrays.stream(pixels)
                .map(rgb -> ((rgb >> 4) & 0x0F0F0F)
                        + 0x010101 * ThreadLocalRandom.current().nextInt(8))
                .toArray();
    }

    private static int[] blurred(int[] pixels) {
        int[] result = pixels;
        // Each pass averages two pixels that lie further apart, and together they make a smooth blur.
        for (int reach = 1; reach <= BLUR_RADIUS; reach += (reach + 1) / 2) {
            result = averaged(averaged(result, reach, 0), 0, reach);
        }
        return result;
    }

    private static int[] averaged(int[] pixels, int dx, int dy) {
        int[] result = new int[pixels.length];
        Arrays.setAll(result, at -> {
            int x = at % WIDTH;
            int y = at / WIDTH;
            int one = pixels[Math.max(0, y - dy) * WIDTH + Math.max(0, x - dx)];
            int other = pixels[Math.min(HEIGHT - 1, y + dy) * WIDTH + Math.min(WIDTH - 1, x + dx)];
            return (one & other) + (((one ^ other) & 0xFEFEFE) >> 1);
        });
        return result;
    }
}
