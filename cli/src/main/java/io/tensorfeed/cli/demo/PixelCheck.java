package io.tensorfeed.cli.demo;

import io.tensorfeed.cli.images.TensorPixels;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Compares a tensor with the CPU backend's, and also with the drawn scene, in case both backends are wrong. */
final class PixelCheck implements AutoCloseable {
    private static final int PAD = 0x727272;

    /** A GPU's JPEG decoder is not bit-exact. */
    private static final double MOST_FROM_REFERENCE = 1;

    // Chroma subsampling, compression and resizing blur the scene's edges; a wrong picture is wrong over an area.
    private static final double MOST_FROM_SCENE = 3;
    private static final int FAR = 64;
    private static final double MOST_SHARE_FAR = 0.01;

    /** Every third pixel each way is plenty to recognise a scene. */
    private static final int SCENE_STEP = 3;

    private final List<Tensor> references = new ArrayList<>();
    private final Map<CameraKind, List<Tensor>> clips = new EnumMap<>(CameraKind.class);
    private final Converter cpu;

    PixelCheck(ConverterSettings settings) {
        cpu = Converter.open(
                settings.withBackend(Backend.CPU),
                Slot.named("demo-check"),
                result -> references.addAll(result.tensors()));
    }

    /** What is wrong with the tensor, if anything. */
    Optional<String> problem(DemoRecord shot, Tensor tensor) {
        boolean video = shot.camera().sensor().isVideo();
        List<Tensor> made = video
                ? clips.computeIfAbsent(shot.camera().sensor(), kind -> convertClip(shot.camera()))
                : convert(List.of(shot));
        int expected = video ? Clip.PICTURES : 1;
        if (made.size() != expected) {
            return Optional.of("the CPU made " + made.size() + " tensors, not " + expected);
        }
        Tensor reference = made.get((int) (shot.sequence() % expected));
        if (!tensor.summary().equals(reference.summary())
                || tensor.data().length() != reference.data().length()) {
            return Optional.of("it is " + tensor.summary() + ", but the CPU's is " + reference.summary());
        }
        if (!tensor.data().equals(reference.data())) {
            if (shot.camera().sensor() != CameraKind.YARD) {
                return Optional.of("its bytes differ from the CPU's");
            }
            double distance = meanDistance(shot.scene(), new TensorPixels(tensor), new TensorPixels(reference));
            if (distance > MOST_FROM_REFERENCE) {
                return Optional.of(String.format(Locale.ROOT, "it is %.2f levels from the CPU's on average", distance));
            }
        }
        return againstScene(shot.scene(), new TensorPixels(tensor));
    }

    private List<Tensor> convertClip(DemoCamera camera) {
        return convert(IntStream.range(0, Clip.PICTURES)
                .mapToObj(sequence -> new DemoRecord(camera, sequence, null))
                .toList());
    }

    private List<Tensor> convert(List<DemoRecord> shots) {
        references.clear();
        shots.forEach(shot -> cpu.submit(FrameInput.of(shot.frame().build())));
        cpu.drain();
        return List.copyOf(references);
    }

    /** Leaves out the padding, which always matches and would lower the mean difference. */
    private static double meanDistance(Scene scene, TensorPixels image, TensorPixels reference) {
        long total = 0;
        long pixels = 0;
        for (int y = 0; y < image.height(); y++) {
            for (int x = 0; x < image.width(); x++) {
                if (inside(scene, image.pictureX(x), image.pictureY(y))) {
                    total += distance(image.rgb(x, y), reference.rgb(x, y));
                    pixels++;
                }
            }
        }
        return total / (3.0 * pixels);
    }

    static Optional<String> againstScene(Scene scene, TensorPixels image) {
        long total = 0;
        long far = 0;
        long pixels = 0;
        for (int y = 0; y < image.height(); y += SCENE_STEP) {
            for (int x = 0; x < image.width(); x += SCENE_STEP) {
                int sceneX = image.pictureX(x);
                int sceneY = image.pictureY(y);
                if (inside(scene, sceneX, sceneY)) {
                    int distance = distance(image.rgb(x, y), scene.rgb(sceneX, sceneY));
                    total += distance;
                    far += distance > 3 * FAR ? 1 : 0;
                    pixels++;
                } else if (image.rgb(x, y) != PAD) {
                    return Optional.of("the padding at " + x + ", " + y + " is not gray 114");
                }
            }
        }
        double mean = total / (3.0 * pixels);
        double share = far / (double) pixels;
        if (mean <= MOST_FROM_SCENE && share <= MOST_SHARE_FAR) {
            return Optional.empty();
        }
        return Optional.of(String.format(
                Locale.ROOT,
                "it is %.1f levels from the picture that was drawn on average, and %.1f%% of it is far off",
                mean,
                100 * share));
    }

    private static boolean inside(Scene scene, int x, int y) {
        return x >= 0 && y >= 0 && x < scene.width() && y < scene.height();
    }

    /** Summed over the three channels. */
    private static int distance(int one, int other) {
        return Math.abs(Scene.red(one) - Scene.red(other))
                + Math.abs(Scene.green(one) - Scene.green(other))
                + Math.abs(Scene.blue(one) - Scene.blue(other));
    }

    @Override
    public void close() {
        cpu.close();
    }
}
