package io.tensorfeed.cli.ingest;

import io.tensorfeed.cli.media.MediaInput;
import io.tensorfeed.job.config.CameraSettings;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.IngestConfig;
import io.tensorfeed.schemas.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The configuration file, from which one replica's cameras are read again and again. */
final class CameraFile {
    private final Path file;
    private final Map<String, String> environment;
    private final Shard shard;
    private final Consumer<String> log;
    private volatile @Nullable String fault;

    CameraFile(Path file, Map<String, String> environment, Shard shard, Consumer<String> log) {
        this.file = file;
        this.environment = environment;
        this.shard = shard;
        this.log = log;
    }

    IngestConfig load() throws ConfigException {
        IngestConfig config = ConfigLoader.loadForIngest(file, environment, shard::owns);
        for (CameraSettings camera : config.cameras()) {
            MediaInput.checkOptions(file + ": the options of " + Text.quote(camera.name()), camera.options());
        }
        return config;
    }

    /** Empty if the file now has a fault, which is logged once. */
    Optional<List<CameraSettings>> reload() {
        String before = fault;
        try {
            List<CameraSettings> cameras = load().cameras();
            fault = null;
            if (before != null) {
                log.accept("the configuration can be read again");
            }
            return Optional.of(cameras);
        } catch (ConfigException e) {
            String now = String.valueOf(e.getMessage());
            fault = now;
            if (!now.equals(before)) {
                log.accept("the cameras stay as they are: " + now);
            }
            return Optional.empty();
        }
    }

    /** Why the last reload failed, or null. */
    @Nullable
    String fault() {
        return fault;
    }
}
