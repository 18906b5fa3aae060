package io.tensorfeed.job.config;

import io.tensorfeed.settings.Checks;
import java.util.List;

/** The top-level keys that say what is checked beyond a frame's validity. */
final class ChecksSection {
    static final List<String> KEYS = List.of();

    private ChecksSection() {}

    static Checks read(Section job) throws ConfigException {
        return Checks.DEFAULT;
    }
}
