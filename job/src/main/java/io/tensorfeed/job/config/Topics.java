package io.tensorfeed.job.config;

import java.io.Serializable;
import java.util.List;

/**
 * The topics that the job reads and writes.
 *
 * @param tensors for recipes that name no topic of their own
 * @param predictions for recipes with a model that name no topic of their own
 */
public record Topics(List<String> frames, String tensors, String events, String predictions) implements Serializable {
    public static final Topics DEFAULT = new Topics(List.of("frames"), "tensors", "frame-events");

    public Topics {
        frames = List.copyOf(frames);
    }

    public Topics(List<String> frames, String tensors, String events) {
        this(frames, tensors, events, "predictions");
    }
}
