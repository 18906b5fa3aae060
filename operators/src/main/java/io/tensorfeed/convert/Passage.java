package io.tensorfeed.convert;

import io.tensorfeed.health.Look;
import io.tensorfeed.layout.View;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.video.VideoDecoderKind;
import io.tensorfeed.video.VideoPicture;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One input from its arrival to its result. Each stage adds what it finds. */
final class Passage {
    final Ticket ticket;
    final Envelope envelope;
    /** Null for a record that could not be read at all. */
    final @Nullable Frame frame;

    /** The stream that the frame or else the record's key names; null if neither does. */
    @Nullable
    String streamId;

    /** Null for all but a few pictures. */
    @Nullable
    Look look;

    final long arrivedAt = System.nanoTime();
    /** Before the configuration has turned any off, or into errors. */
    final List<Finding> warnings = new ArrayList<>();
    /** Microseconds by stage. */
    final Map<String, Long> timings = new LinkedHashMap<>();

    String status = FrameEvent.ACCEPTED;
    /** Why the frame is rejected or dropped, unless one of its warnings is why. */
    @Nullable
    Finding cause;

    /** What decoded an image or a video picture. */
    @Nullable
    Enum<?> decoder;

    /** A video picture that the engine reads where it lies. */
    @Nullable
    VideoPicture picture;

    /** False for a video picture that depends on others. */
    boolean entryPoint = true;

    /** Whether it became a picture that the recipes did not all pass over, as they do under {@code fps}. */
    boolean wanted;

    /** The picture, once it is known. */
    @Nullable
    View view;

    /** The tensors that it gets, in the order in which they were planned. */
    final List<PlannedTensor> tensors = new ArrayList<>();

    /** About how many bytes it keeps in the heap until it is published, when it was last weighed. */
    long weight;

    private int weighedTensors = -1;

    Passage(Ticket ticket, Envelope envelope, @Nullable Frame frame) {
        this.ticket = ticket;
        this.envelope = envelope;
        this.frame = frame;
        streamId = frame == null ? null : frame.streamId();
    }

    /** For the stages after admission, which no unreadable record reaches. */
    Frame frame() {
        return Objects.requireNonNull(frame);
    }

    View view() {
        return Objects.requireNonNull(view);
    }

    /** The record's timestamp stands in for a capture time that the frame lacks. */
    @Nullable
    Long captureTime() {
        Long declared = frame().captureTimeMicros();
        return declared != null ? declared : envelope.timestampMicros();
    }

    /** Returns by how much its {@link #weight} has grown, as it does with each pass that plans tensors. */
    long weighAgain() {
        long before = weight;
        if (weighedTensors != tensors.size()) {
            weighedTensors = tensors.size();
            weight = heapBytes();
        }
        return weight - before;
    }

    private long heapBytes() {
        long bytes = frame == null ? 0 : frame.data().length();
        // A picture that was decoded on the host has been copied.
        bytes += decoder == VideoDecoderKind.SOFTWARE && !tensors.isEmpty() ? 2L * view().width() * view().height() : 0;
        return bytes
                + tensors.stream()
                        .filter(tensor -> !tensor.task.onDevice())
                        .mapToLong(tensor -> tensor.task.plan().tensorBytes())
                        .sum();
    }

    void closePicture() {
        if (picture != null) {
            picture.close();
            picture = null;
        }
    }

    boolean isAccepted() {
        return status.equals(FrameEvent.ACCEPTED);
    }

    /** Does something optional for an accepted frame, which stays accepted if that fails. */
    <T> @Nullable T withoutHarm(Supplier<@Nullable T> attempt) {
        T result = attempt.get();
        status = FrameEvent.ACCEPTED;
        cause = null;
        return result;
    }

    void reject(@Nullable Finding error) {
        decline(FrameEvent.REJECTED, error);
    }

    void decline(String status, @Nullable Finding cause) {
        this.status = status;
        this.cause = cause;
        tensors.clear();
    }

    /** Its frame with other data. */
    Frame frameWith(ByteSlice data) {
        Frame frame = frame();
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
                data);
    }
}
