package io.tensorfeed.recipe;

import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Spelling;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a recipe publishes for a tensor: the tensor, a JPEG of it, or what a model makes of it. Immutable.
 *
 * @param quality of a JPEG, from 1 to 100; reset to the default for any other encoding
 * @param model null to publish the tensor
 */
public record OutputSettings(
        Encoding encoding, int quality, @Nullable ModelSettings model) implements Serializable {
    public static final int DEFAULT_QUALITY = 90;
    public static final OutputSettings TENSOR = new OutputSettings(Encoding.RAW, DEFAULT_QUALITY, null);

    public OutputSettings {
        if (encoding != Encoding.JPEG) {
            quality = DEFAULT_QUALITY;
        } else if (model != null) {
            throw new InvalidSettingException(
                    "encoding",
                    "a recipe with a model publishes no tensor to encode; put encoding: jpeg in a recipe of its own");
        }
        InvalidSettingException.requireRange("quality", quality, 1, 100);
    }

    /** How boxes are read from the model; null where there is no model, or it is no detector. */
    public @Nullable DetectionSettings detections() {
        return model == null ? null : model.detections();
    }

    void requireFits(Each each, Values values) {
        if (encoding == Encoding.JPEG) {
            requireForJpeg(values.dtype() == Dtype.UINT8, "dtype", "uint8", values.dtype());
            requireForJpeg(values.layout() == TensorLayout.HWC, "layout", "hwc", values.layout());
            requireForJpeg(values.channels() != Channels.BGR, "channels", "rgb or gray", values.channels());
        }
        if (each == Each.TILE
                && model != null
                && model.detections() != null
                && !model.outputs().isEmpty()) {
            throw new InvalidSettingException(
                    "model",
                    "the tiles' detections are merged into one prediction, which cannot hold each tile's outputs;"
                            + " remove outputs or detections");
        }
    }

    private static void requireForJpeg(boolean met, String key, String needed, Enum<?> found) {
        if (!met) {
            throw new InvalidSettingException(
                    key, "encoding: jpeg needs " + key + ": " + needed + ", not " + Spelling.of(found));
        }
    }
}
