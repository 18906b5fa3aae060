package io.tensorfeed.job.config;

import io.tensorfeed.schemas.Text;
import java.util.List;

/** Reads {@code segments}. */
final class SegmentsSection {
    private static final List<String> KEYS = List.of("split", "timeout", "maxPendingBytes");
    private static final int MIN_TIMEOUT_MILLIS = 100;
    private static final int MIN_PENDING_BYTES = 1 << 20;

    private SegmentsSection() {}

    static SegmentSettings read(Setting setting) throws ConfigException {
        Section section = Section.of(setting, KEYS);
        SegmentSettings usual = SegmentSettings.DEFAULT;
        return new SegmentSettings(
                section.get("split", Setting::flag, usual.split()),
                section.get("timeout", s -> s.duration(MIN_TIMEOUT_MILLIS), usual.timeout()),
                section.get("maxPendingBytes", SegmentsSection::pendingBytes, usual.maxPendingBytes()));
    }

    private static int pendingBytes(Setting setting) throws ConfigException {
        int bytes = setting.size();
        if (bytes < MIN_PENDING_BYTES) {
            throw setting.error("must be 1MiB or more, not " + Text.quote(setting.text()));
        }
        return bytes;
    }
}
