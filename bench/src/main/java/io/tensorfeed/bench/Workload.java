package io.tensorfeed.bench;

import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.settings.Spelling;
import java.nio.file.Path;

/** What is converted to what. 1080p and 4K shrink to 640 by whole numbers, which flatters a converter that skips rows. */
enum Workload {
    A("1080p NV12", "nv12", 1920, 1080, Preset.YOLO),
    B("2688x1520 NV12", "nv12", 2688, 1520, Preset.YOLO),
    C("4K NV12", "nv12", 3840, 2160, Preset.YOLO),
    D("1080p BGR", "bgr24", 1920, 1080, Preset.CLIP),
    E("1080p JPEG", "jpeg", 1920, 1080, Preset.CLIP),
    F("1080p H.264", "h264", 1920, 1080, Preset.YOLO),
    G("1080p HEVC", "hevc", 1920, 1080, Preset.YOLO),
    /** F's streams through a model. */
    H("1080p H.264", "h264", 1920, 1080, Preset.IMAGENET);

    final String format;
    final int width;
    final int height;
    private final String input;
    private final Preset preset;

    Workload(String input, String format, int width, int height, Preset preset) {
        this.input = input;
        this.format = format;
        this.width = width;
        this.height = height;
        this.preset = preset;
    }

    String preset() {
        return Spelling.of(preset);
    }

    /** Without H's model. */
    Recipe recipe() {
        return builder().build();
    }

    Recipe recipe(Path model) {
        return builder()
                .model(ModelSettings.of(model.toAbsolutePath().toString()))
                .build();
    }

    private Recipe.Builder builder() {
        return Recipe.builder(preset()).preset(preset).dtype(Dtype.FLOAT16);
    }

    boolean hasModel() {
        return this == H;
    }

    /** One video stream cannot keep a slot busy, since its pictures are decoded one after another. */
    int camerasASlot() {
        return isVideo() ? 8 : 1;
    }

    boolean isJpeg() {
        return format.equals("jpeg");
    }

    boolean isVideo() {
        return format.equals("h264") || format.equals("hevc");
    }

    String title() {
        return name() + ": " + input + " to " + preset() + " float16" + (hasModel() ? " and a model" : "");
    }
}
