package io.tensorfeed.cli.chaos;

import io.tensorfeed.schemas.FindingCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input record, and what must come of it.
 *
 * @param sequence null for a record that is no frame
 * @param error why it must be rejected; null if it must be accepted
 * @param gap whether the camera skipped a number before it
 * @param place for video, where it comes in its stream's output; other records come in the order of their offsets
 */
record Sent(
        String streamId,
        @Nullable Long sequence,
        @Nullable FindingCode error,
        boolean gap,
        List<Expected> tensors,
        @Nullable Long place) {
    Sent(String streamId, @Nullable Long sequence, @Nullable FindingCode error, boolean gap, List<Expected> tensors) {
        this(streamId, sequence, error, gap, tensors, null);
    }
}
