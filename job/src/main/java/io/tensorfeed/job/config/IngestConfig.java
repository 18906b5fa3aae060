package io.tensorfeed.job.config;

import java.util.List;

/** What a configuration file says to {@code ingest}. Its {@code job} has no recipes. */
public record IngestConfig(JobConfig job, List<CameraSettings> cameras) {
    public IngestConfig {
        cameras = List.copyOf(cameras);
    }
}
