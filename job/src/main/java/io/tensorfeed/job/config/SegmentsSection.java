package io.tensorfeed.job.config;

import io.tensorfeed.schemas.Text;
import java.time.Duration;
import java.util.List;

/** Reads {@code segments}. */
final class SegmentsSection {
    private static final List<String> KEYS = List.of("split", "timeout", "maxPendingBytes");
    private static final Duration MIN_TIMEOUT = Duration.ofMillis(100);
    private static final Duration MAX_TIMEOUT = Duration.ofHours(24);
    private static final int MIN_PENDING_BYTES = 1 << 20;

    private SegmentsSection() {}

    static SegmentSettings read(Setting setting) throws ConfigException {
        Section section = Section.of(setting, KEYS);
        SegmentSettings usual = SegmentSettings.DEFAULT;
        return new SegmentSettings(
                section.get("split", Setting::flag, usual.split()),
                section.get("timeout", SegmentsSection::timeout, usual.timeout()),
                section.get("maxPendingBytes", SegmentsSection::pendingBytes, usual.maxPendingBytes()));
    }

    private static Duration timeout(Setting setting) throws ConfigException {
        Duration timeout = setting.duration();
        if (timeout.compareTo(MIN_TIMEOUT) < 0 || timeout.compareTo(MAX_TIMEOUT) > 0) {
            throw setting.error("must be from 100ms to 24h, not " + Text.quote(setting.text()));
        }
        return timeout;
    }

    private static int pendingBytes(Setting setting) throws ConfigException {
        int bytes = setting.size();
        if (bytes < MIN_PENDING_BYTES) {
            throw setting.error("must be 1MiB or more, not " + Text.quote(setting.text()));
        }
        return bytes;
    }
}
