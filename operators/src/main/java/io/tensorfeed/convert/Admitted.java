package io.tensorfeed.convert;

import io.tensorfeed.engine.Work;
import io.tensorfeed.plan.Target;
import io.tensorfeed.schemas.Finding;
import java.util.List;

/** A frame that passed validation, with the tensors that it is to get. Times are of {@link System#nanoTime}. */
record Admitted(
        FrameInput.Parsed input,
        Work work,
        List<Target> targets,
        List<Finding> warnings,
        long arrivedAt,
        long validateMicros,
        long inspectMicros)
        implements Verdict {}
