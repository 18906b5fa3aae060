package io.tensorfeed.convert;

import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.engine.EngineRun;
import io.tensorfeed.engine.Work;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Tensor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One input from its arrival to its result. Each stage adds what it finds. */
final class Passage {
    final Ticket ticket;
    final Envelope envelope;
    /** Null for a record that could not be read at all. */
    final @Nullable Frame frame;

    final long arrivedAt = System.nanoTime();
    /** Before the configuration has turned any off, or into errors. */
    final List<Finding> warnings = new ArrayList<>();
    /** Microseconds by stage. */
    final Map<String, Long> timings = new LinkedHashMap<>();

    String status = FrameEvent.ACCEPTED;
    /** Why the frame is rejected or dropped, unless one of its warnings is why. */
    @Nullable
    Finding cause;

    @Nullable
    DecoderKind decoder;

    /** The tensors that it is to get. */
    List<Output> outputs = List.of();
    /** Null where there is nothing to convert. */
    @Nullable
    EngineRun run;
    /** The same work on a copy of the pixels, if the frame is audited. */
    @Nullable
    Work auditCopy;

    /** A tensor in the making: its record for any data, and its buffer. */
    record Output(Function<ByteSlice, Tensor> tensor, TensorBuffers.Claim claim) {
        Tensor finished() {
            return tensor.apply(claim.buffer());
        }
    }

    Passage(Ticket ticket, Envelope envelope, @Nullable Frame frame) {
        this.ticket = ticket;
        this.envelope = envelope;
        this.frame = frame;
    }

    /** For the stages after admission, which no unreadable record reaches. */
    Frame frame() {
        return Objects.requireNonNull(frame);
    }

    void reject(@Nullable Finding error) {
        decline(FrameEvent.REJECTED, error);
    }

    void decline(String status, @Nullable Finding cause) {
        this.status = status;
        this.cause = cause;
        outputs = List.of();
    }
}
