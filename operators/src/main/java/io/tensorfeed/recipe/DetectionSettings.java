package io.tensorfeed.recipe;

import io.tensorfeed.settings.InvalidSettingException;
import java.io.Serializable;
import java.util.List;

/**
 * How a detector's boxes are read, and which of them are kept. Immutable.
 *
 * @param minScore a box is kept if the score of its best class is above this
 * @param iou a box is suppressed by a better one of its class if their intersection over union is above this
 * @param classes the ids of those to keep, ascending; empty for all
 * @param labels the classes' names, by id; empty for those in the model's {@code names} metadata
 */
public record DetectionSettings(
        BoxFormat format, double minScore, double iou, int maxDetections, List<Integer> classes, List<String> labels)
        implements Serializable {

    public DetectionSettings {
        classes = classes.stream().distinct().sorted().toList();
        labels = List.copyOf(labels);
        Ranges.require("minScore", minScore, 0, 1);
        Ranges.require("iou", iou, 0, 1);
        InvalidSettingException.requireRange("maxDetections", maxDetections, 1, 16_384);
        int lastClass = labels.isEmpty() ? Integer.MAX_VALUE : labels.size() - 1;
        classes.forEach(id -> InvalidSettingException.requireRange("classes", id, 0, lastClass));
    }

    /** This format, with everything else at its default. */
    public static DetectionSettings of(BoxFormat format) {
        return new DetectionSettings(format, 0.25, 0.45, 300, List.of(), List.of());
    }
}
