package io.tensorfeed.job.config;

import io.tensorfeed.recipe.BoxFormat;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a recipe's {@code model}. The model's file is not opened: only the commands that run it need it. */
final class ModelSection {
    private static final List<String> DETECTION_KEYS = List.of("minScore", "iou", "maxDetections", "classes", "labels");
    private static final List<String> KEYS = Stream.concat(
                    Stream.of("file", "outputs", "batch", "detections"), DETECTION_KEYS.stream())
            .toList();

    private ModelSection() {}

    static ModelSettings read(Setting setting, Path directory) throws ConfigException {
        if (!setting.isMapping()) {
            return ModelSettings.of(file(setting, directory));
        }
        Section section = Section.of(setting, KEYS);
        try {
            DetectionSettings detections = detections(section);
            List<String> outputs = section.get("outputs", s -> Setting.readAll(s.parts(), Setting::text), List.of());
            if (section.has("outputs") && outputs.isEmpty() && detections == null) {
                throw section.error("outputs", "the list is empty; leave it out to publish every output");
            }
            return new ModelSettings(
                    file(section.require("file"), directory),
                    outputs,
                    section.get("batch", Setting::integer, ModelSettings.DEFAULT_BATCH),
                    detections);
        } catch (InvalidSettingException invalid) {
            throw section.error(invalid);
        }
    }

    private static String file(Setting setting, Path directory) throws ConfigException {
        try {
            return TextFiles.resolve(directory, setting.text()).toAbsolutePath().toString();
        } catch (IOException e) {
            throw setting.error(Text.quote(setting.text()) + " is not a path: " + TextFiles.reason(e));
        }
    }

    private static @Nullable DetectionSettings detections(Section section) throws ConfigException {
        Setting format = section.find("detections");
        if (format == null || format.isNone()) {
            for (String key : DETECTION_KEYS) {
                if (section.has(key)) {
                    throw section.error(key, key + " needs detections: yolo or xyxy");
                }
            }
            return null;
        }
        DetectionSettings usual = DetectionSettings.of(format.choice(BoxFormat.class));
        return new DetectionSettings(
                usual.format(),
                section.get("minScore", Setting::number, usual.minScore()),
                section.get("iou", Setting::number, usual.iou()),
                section.get("maxDetections", Setting::integer, usual.maxDetections()),
                section.get("classes", s -> some(s, Setting::integer, "keep every class"), usual.classes()),
                section.get("labels", s -> some(s, Setting::text, "use the model's own names"), usual.labels()));
    }

    private static <T> List<T> some(Setting setting, Setting.Reader<T> reader, String whenAbsent)
            throws ConfigException {
        List<T> values = Setting.readAll(setting.parts(), reader);
        if (values.isEmpty()) {
            throw setting.error("the list is empty; leave it out to " + whenAbsent);
        }
        return values;
    }
}
