package io.tensorfeed.model;

import io.tensorfeed.recipe.BoxFormat;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.schemas.ByteSlice;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;

/** The models that {@code tools/make_models.py} builds. They take RGB as float32 from 0 to 1, channels first. */
public final class TinyModels {
    /** For any size and batch: a box around the red, the green and the blue pixels, scored 0.9, 0.8 and 0.7. */
    public static final ModelSettings COLOURS = detector("colours");

    /** The same, for exactly four tensors of 64 by 64. */
    public static final ModelSettings BATCH_OF_4 = detector("colours-batch-of-4");

    /** The same as {@link #COLOURS}, but a cyan pixel gives NaN, and a magenta one fails the whole run. */
    public static final ModelSettings FAULTY = detector("faulty");

    /** For any size and batch: {@code embedding}, each channel's mean, and {@code peak}, the highest level. */
    public static final ModelSettings EMBEDDER = named("embedder");

    private TinyModels() {}

    static ModelSettings named(String name) {
        try {
            return ModelSettings.of(
                    Path.of(TinyModels.class.getResource(name + ".onnx").toURI())
                            .toString());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A black square tensor with a rectangle of 10 by 6 in this colour, whose corner is at {@code x}, 20. */
    static ModelInput picture(int side, int rgb, int x) {
        ByteBuffer data = ByteBuffer.allocate(3 * side * side * 4).order(ByteOrder.LITTLE_ENDIAN);
        for (int channel = 0; channel < 3; channel++) {
            for (int i = 0; i < 60; i++) {
                int at = (channel * side + 20 + i / 10) * side + x + i % 10;
                data.putFloat(4 * at, ((rgb >> (16 - 8 * channel)) & 0xFF) / 255f);
            }
        }
        return new ModelInput.OnHost(List.of(3, side, side), ByteSlice.of(data.array()));
    }

    private static ModelSettings detector(String name) {
        return named(name).withDetections(DetectionSettings.of(BoxFormat.YOLO));
    }
}
