package io.tensorfeed.convert;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.engine.EngineRun;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Converts one raw frame in N a second time, on the CPU. It shares no buffer with the engine that it checks. */
final class Audit {
    private static final Logger LOG = LoggerFactory.getLogger(Audit.class);

    private final int every;
    private final Validator validator;
    private final SplittableRandom random = new SplittableRandom(0);
    private int position;
    private int chosen;

    Audit(ConverterSettings settings) {
        this.every = settings.checks().audit();
        this.validator = new Validator(settings.limits());
    }

    /** The same work on a copy of the pixels, if this frame is to be audited. Call it before an engine has the frame. */
    @Nullable
    Work copyIfDue(Passage passage, Surface surface, List<PlannedTensor> tensors) {
        if (every == 0 || !(surface instanceof Surface.OnHost) || passage.decoder != null || !isDue()) {
            return null;
        }
        Frame copy = passage.frameWith(ByteSlice.of(passage.frame().data().toArray()));
        try {
            return new Work(
                    validator.validate(copy, picture -> {}),
                    onHost(tensors).stream().map(tensor -> tensor.task).toList(),
                    passage.envelope.source());
        } catch (RejectedFrameException e) {
            // The caller has written to the data since it passed its checksum.
            passage.reject(e.finding());
            return null;
        }
    }

    private static List<PlannedTensor> onHost(List<PlannedTensor> tensors) {
        return tensors.stream().filter(tensor -> !tensor.task.onDevice()).toList();
    }

    /** Rejects a converted frame if a tensor differs from the CPU's or there is no heap to make those. */
    static void check(Passage passage, Work copy, List<PlannedTensor> tensors, String engine) {
        long start = System.nanoTime();
        Outcome again = Objects.requireNonNull(EngineRun.start(new CpuEngine(), copy))
                .finish(copy.tasks().stream()
                        .map(task -> TensorBuffers.fresh().claim(task.plan()))
                        .toList());
        if (again instanceof Outcome.Rejected rejected) {
            passage.reject(Finding.of(
                    FindingCode.TOO_LARGE,
                    "the audit makes the tensors a second time, and "
                            + rejected.error().message()));
            return;
        }
        List<ByteSlice> expected = ((Outcome.Converted) again).tensors();
        List<PlannedTensor> converted = onHost(tensors);
        for (int index = 0; index < expected.size(); index++) {
            PlannedTensor actual = converted.get(index);
            if (!expected.get(index).equals(actual.claim.buffer())) {
                Finding error = mismatch(expected.get(index).array(), actual, engine);
                LOG.error(
                        "{} in frame {} of stream {} ({}): {}",
                        error.code(),
                        passage.frame().sequence(),
                        Text.quote(passage.frame().streamId()),
                        copy.source() == null ? "no source" : copy.source(),
                        error.message());
                passage.reject(error);
                return;
            }
        }
        passage.timings.put("audit", Micros.since(start));
    }

    /** The first frame, and then any one of each N: a fixed step would only ever meet one of N cameras in turn. */
    private boolean isDue() {
        boolean due = position == chosen;
        if (++position == every) {
            position = 0;
            chosen = random.nextInt(every);
        }
        return due;
    }

    private static Finding mismatch(byte[] expected, PlannedTensor tensor, String engine) {
        byte[] actual = tensor.claim.buffer().toArray();
        int differing = 0;
        for (int at = 0; at < expected.length; at++) {
            differing += expected[at] == actual[at] ? 0 : 1;
        }
        return Finding.of(
                        FindingCode.AUDIT_MISMATCH,
                        "the tensor from " + engine + " differs from the audit's in " + differing + " of "
                                + expected.length + " bytes, first at byte " + Arrays.mismatch(expected, actual)
                                + "; frames that were not audited may be wrong too, so take the device out of"
                                + " service, and report a fault of Tensorfeed if another device does the same")
                .withRecipe(tensor.recipe().name(), tensor.target.region());
    }
}
