package io.tensorfeed.job.config;

import java.time.Duration;
import java.util.Map;

/**
 * One entry of {@code cameras}. The address and the options may hold secrets, so {@link #toString} shows only the name.
 *
 * @param name its stream id
 * @param url with the login in it
 * @param options FFmpeg's input options
 */
public record CameraSettings(
        String name,
        String url,
        Map<String, String> attributes,
        int rotation,
        boolean mirror,
        Duration stallTimeout,
        Map<String, String> options) {

    @Override
    public String toString() {
        return "CameraSettings[" + name + "]";
    }
}
