package io.tensorfeed.convert;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.TensorArrays;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.plan.Target;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Text;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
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
    Work copyIfDue(Admitted admitted) throws RejectedFrameException {
        if (every == 0 || !(admitted.work().frame() instanceof RawFrame) || !isDue()) {
            return null;
        }
        Frame copy = withOwnData(admitted.input().frame());
        return new Work(validator.validate(copy, picture -> {}), admitted.work().tasks());
    }

    /** The error for the first tensor that differs from the CPU's, or for the want of heap to make those. */
    static Optional<Finding> check(Admitted admitted, Work copy, List<byte[]> tensors, String engine) {
        Outcome again;
        try (Engine cpu = new CpuEngine(new TensorArrays())) {
            cpu.offer(copy);
            again = cpu.take();
        }
        if (again instanceof Outcome.Rejected rejected) {
            return Optional.of(Finding.of(
                    FindingCode.TOO_LARGE,
                    "the audit makes the tensors a second time, and "
                            + rejected.error().message()));
        }
        List<byte[]> converted = ((Outcome.Converted) again).tensors();
        for (int index = 0; index < converted.size(); index++) {
            ByteBuffer expected = ByteBuffer.wrap(converted.get(index));
            byte[] array = tensors.get(index);
            ByteBuffer actual = ByteBuffer.wrap(array)
                    .position(TensorArrays.start(copy.tasks().get(index).plan(), array))
                    .slice();
            if (!expected.equals(actual)) {
                Finding error = mismatch(admitted.targets().get(index), expected, actual, engine);
                Frame frame = admitted.input().frame();
                LOG.error(
                        "{} in frame {} of stream {} ({}): {}",
                        error.code(),
                        frame.sequence(),
                        Text.quote(frame.streamId()),
                        admitted.work().source() == null
                                ? "no source"
                                : admitted.work().source(),
                        error.message());
                return Optional.of(error);
            }
        }
        return Optional.empty();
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

    private static Finding mismatch(Target target, ByteBuffer expected, ByteBuffer actual, String engine) {
        int differing = 0;
        for (int at = 0; at < expected.limit(); at++) {
            differing += expected.get(at) == actual.get(at) ? 0 : 1;
        }
        return Finding.of(
                        FindingCode.AUDIT_MISMATCH,
                        "the tensor from " + engine + " differs from the audit's in " + differing + " of "
                                + expected.limit() + " bytes, first at byte " + expected.mismatch(actual)
                                + "; frames that were not audited may be wrong too, so take the device out of"
                                + " service, and report a fault of Tensorfeed if another device does the same")
                .withRecipe(target.recipe().name(), target.region());
    }

    private static Frame withOwnData(Frame frame) {
        return new Frame(
                frame.streamId(),
                frame.sequence(),
                frame.generation(),
                frame.captureTimeMicros(),
                frame.format(),
                frame.width(),
                frame.height(),
                frame.planes(),
                frame.batchIndex(),
                frame.batchSize(),
                frame.batchStride(),
                frame.colorMatrix(),
                frame.colorRange(),
                frame.crop(),
                frame.rotation(),
                frame.mirror(),
                frame.regions(),
                frame.crc32c(),
                frame.attributes(),
                ByteSlice.of(frame.data().toArray()));
    }
}
