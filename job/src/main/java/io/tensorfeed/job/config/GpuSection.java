package io.tensorfeed.job.config;

import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.InvalidSettingException;
import java.util.List;

/** The {@code gpu} section. */
final class GpuSection {
    private static final List<String> KEYS =
            List.of("chunkBytes", "depth", "jpegBatch", "maxMemoryBytes", "diagnostics", "context");

    private GpuSection() {}

    static GpuSettings read(Setting setting) throws ConfigException {
        Section section = Section.of(setting, KEYS);
        GpuSettings usual = GpuSettings.DEFAULT;
        try {
            return new GpuSettings(
                    section.get("chunkBytes", Setting::size, usual.chunkBytes()),
                    section.get("depth", Setting::integer, usual.depth()),
                    section.get("jpegBatch", Setting::integer, usual.jpegBatch()),
                    section.get("maxMemoryBytes", Setting::size, usual.maxMemoryBytes()),
                    section.get("diagnostics", Setting::flag, usual.diagnostics()),
                    section.get("context", value -> value.choice(ContextKind.class), usual.context()));
        } catch (InvalidSettingException invalid) {
            throw section.error(invalid);
        }
    }
}
