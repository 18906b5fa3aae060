package io.tensorfeed.job.config;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The topics that the job reads and writes.
 *
 * @param tensors for recipes that name no topic of their own
 * @param predictions for recipes with a model that name no topic of their own
 * @param status where the job says how its streams and slots stand, if that topic exists
 * @param control where {@code tensorfeed apply} publishes recipes; null if the recipes never change
 */
public record Topics(
        List<String> frames,
        String tensors,
        String events,
        String predictions,
        String status,
        @Nullable String control) implements Serializable {
    public static final Topics DEFAULT = new Topics(List.of("frames"), "tensors", "frame-events");

    public Topics {
        frames = List.copyOf(frames);
    }

    public Topics(List<String> frames, String tensors, String events) {
        this(frames, tensors, events, "predictions", "stream-status", null);
    }
}
