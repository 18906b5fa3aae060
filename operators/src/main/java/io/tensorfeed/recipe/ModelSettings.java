package io.tensorfeed.recipe;

import io.tensorfeed.settings.InvalidSettingException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The ONNX model that a recipe feeds its tensors to. Immutable.
 *
 * @param file the model's path, on every machine that runs the recipe
 * @param outputs the names of those to publish; if empty, all of them, or none where there are {@code detections}
 * @param batch the most tensors in one run
 * @param detections how to read boxes from the first output; null for a model that is no detector
 */
public record ModelSettings(
        String file,
        List<String> outputs,
        int batch,
        @Nullable DetectionSettings detections) implements Serializable {

    public static final int DEFAULT_BATCH = 16;

    public ModelSettings {
        outputs = List.copyOf(outputs);
        if (file.isBlank()) {
            throw new InvalidSettingException("file", "file is empty; give the path of an ONNX file");
        }
        if (Set.copyOf(outputs).size() < outputs.size()) {
            throw new InvalidSettingException("outputs", "outputs has a name twice");
        }
        InvalidSettingException.requireRange("batch", batch, 1, 4096);
    }

    /** This file, with everything else at its default. */
    public static ModelSettings of(String file) {
        return new ModelSettings(file, List.of(), DEFAULT_BATCH, null);
    }

    public ModelSettings withOutputs(List<String> outputs) {
        return new ModelSettings(file, outputs, batch, detections);
    }

    public ModelSettings withBatch(int batch) {
        return new ModelSettings(file, outputs, batch, detections);
    }

    public ModelSettings withDetections(@Nullable DetectionSettings detections) {
        return new ModelSettings(file, outputs, batch, detections);
    }
}
