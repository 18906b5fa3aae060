package io.tensorfeed.cuda;

import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.schemas.Source;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The first sticky error of a process. Every slot fails after it, and so does all cleaning up, so each of those reports
 * this one, with its own behind it. Any thread may call.
 */
final class FailureRecord {
    private static final int MOST_NAMED = 8;

    private @Nullable String first;
    private boolean namesFrames;

    /**
     * Returns what to throw for a failure.
     *
     * @param place the stage, where the diagnostic mode knows it
     * @param suspects the buffers of the frames in flight
     * @param pinned whether nothing but the suspects can have been on the device
     */
    synchronized FatalDeviceException report(
            FatalDeviceException failure, @Nullable String place, List<FrameBuffers> suspects, boolean pinned) {
        // A slot that was only opening or closing may notice first, and has less to tell.
        if (first == null || (!namesFrames && !suspects.isEmpty())) {
            namesFrames = !suspects.isEmpty();
            first = describe(failure, place, suspects) + cure(suspects, pinned);
        }
        FatalDeviceException reported = new FatalDeviceException(first);
        reported.addSuppressed(failure);
        return reported;
    }

    static String describe(RuntimeException failure, @Nullable String place, List<FrameBuffers> suspects) {
        String frames =
                suspects.stream().limit(MOST_NAMED).map(FailureRecord::name).collect(Collectors.joining(", "))
                        + (suspects.size() > MOST_NAMED ? " and " + (suspects.size() - MOST_NAMED) + " more" : "");
        return failure.getMessage()
                + (place == null ? "" : ", in " + place)
                + (suspects.isEmpty() ? ", with no frame of this slot in flight" : ", with " + frames + " in flight");
    }

    private static String cure(List<FrameBuffers> suspects, boolean pinned) {
        Source oldest = suspects.isEmpty() ? null : suspects.get(0).source();
        String cure = ". This process cannot use the GPU again, and must be replaced.";
        if (!pinned) {
            cure += " The cause may be any frame of any slot: gpu.diagnostics: true finds which.";
        }
        if (oldest != null) {
            cure += " If one frame ends every replacement, skip " + (pinned ? "it" : "the one that is found")
                    + " in the configuration, as in quarantine: [\"" + offset(oldest) + "\"].";
        }
        return cure;
    }

    private static String name(FrameBuffers suspect) {
        Source source = suspect.source();
        return (source == null ? "a frame" : "frame " + offset(source)) + " (" + suspect + ")";
    }

    private static String offset(Source source) {
        return source.topic() + ":" + source.partition() + ":" + source.offset();
    }
}
