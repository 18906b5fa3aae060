package io.tensorfeed.job.config;

import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.OnLoss;
import io.tensorfeed.settings.VideoSettings;
import java.util.List;

/** Reads {@code limits}, {@code gpu}, {@code video} and {@code segments}, in which every key has a default. */
final class TuningSections {
    private static final List<String> LIMIT_KEYS =
            List.of("maxSide", "maxDataBytes", "maxRegions", "maxStreamIdBytes", "maxAttributeBytes", "maxTensorBytes");
    private static final List<String> GPU_KEYS =
            List.of("chunkBytes", "depth", "jpegBatch", "maxMemoryBytes", "diagnostics", "context");
    private static final List<String> VIDEO_KEYS = List.of(
            "onLoss",
            "maxDecoders",
            "maxGpuDecoders",
            "maxDecoderBytes",
            "idleTimeout",
            "maxReplayRecords",
            "maxReplayBytes");
    private static final List<String> SEGMENT_KEYS = List.of("split", "timeout", "maxPendingBytes");
    private static final int MIN_TIMEOUT_MILLIS = 100;
    private static final int MIN_PENDING_BYTES = 1 << 20;

    private TuningSections() {}

    static Limits limits(Setting setting) throws ConfigException {
        Section section = Section.of(setting, LIMIT_KEYS);
        Limits usual = Limits.DEFAULT;
        try {
            return new Limits(
                    section.get("maxSide", Setting::integer, usual.maxSide()),
                    section.get("maxDataBytes", Setting::size, usual.maxDataBytes()),
                    section.get("maxRegions", Setting::integer, usual.maxRegions()),
                    section.get("maxStreamIdBytes", Setting::size, usual.maxStreamIdBytes()),
                    section.get("maxAttributeBytes", Setting::size, usual.maxAttributeBytes()),
                    section.get("maxTensorBytes", Setting::size, usual.maxTensorBytes()));
        } catch (InvalidSettingException invalid) {
            throw section.error(invalid);
        }
    }

    static GpuSettings gpu(Setting setting) throws ConfigException {
        Section section = Section.of(setting, GPU_KEYS);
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

    static VideoSettings video(Setting setting) throws ConfigException {
        Section section = Section.of(setting, VIDEO_KEYS);
        VideoSettings usual = VideoSettings.DEFAULT;
        try {
            return new VideoSettings(
                    section.get("onLoss", value -> value.choice(OnLoss.class), usual.onLoss()),
                    section.get("maxDecoders", Setting::integer, usual.maxDecoders()),
                    section.get("maxGpuDecoders", Setting::integer, usual.maxGpuDecoders()),
                    section.get("maxDecoderBytes", Setting::largeSize, usual.maxDecoderBytes()),
                    section.get("idleTimeout", Setting::duration, usual.idleTimeout()),
                    section.get("maxReplayRecords", Setting::integer, usual.maxReplayRecords()),
                    section.get("maxReplayBytes", Setting::size, usual.maxReplayBytes()));
        } catch (InvalidSettingException invalid) {
            throw section.error(invalid);
        }
    }

    static SegmentSettings segments(Setting setting) throws ConfigException {
        Section section = Section.of(setting, SEGMENT_KEYS);
        SegmentSettings usual = SegmentSettings.DEFAULT;
        return new SegmentSettings(
                section.get("split", Setting::flag, usual.split()),
                section.get("timeout", s -> s.duration(MIN_TIMEOUT_MILLIS), usual.timeout()),
                section.get("maxPendingBytes", TuningSections::pendingBytes, usual.maxPendingBytes()));
    }

    private static int pendingBytes(Setting setting) throws ConfigException {
        int bytes = setting.size();
        if (bytes < MIN_PENDING_BYTES) {
            throw setting.error("must be 1MiB or more, not " + Text.quote(setting.text()));
        }
        return bytes;
    }
}
