package io.tensorfeed.convert;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.video.TicketCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Saves a record whose picture a decoder holds back, without its data. */
enum PassageCodec implements TicketCodec<Passage> {
    INSTANCE;

    /** What is known of the record so far goes as an event, whose sequence and time carry the two stamps. */
    @Override
    public void write(Passage passage, DataOutput out) throws IOException {
        Envelope envelope = passage.envelope;
        List<Finding> findings = new ArrayList<>(passage.warnings);
        if (passage.cause != null) {
            findings.add(0, passage.cause);
        }
        FrameEvent soFar = new FrameEvent(
                FrameEvent.KIND_FRAME,
                null,
                passage.ticket.stamp(),
                null,
                envelope.timestampMicros(),
                Map.of(),
                envelope.source(),
                passage.status,
                findings,
                List.of(),
                null,
                null,
                null,
                Map.of());
        writeBytes(ByteSlice.of(FrameEventCodec.encode(soFar)), out);
        writeBytes(ByteSlice.of(FrameCodec.encode(passage.frameWith(ResultWriter.NO_DATA))), out);
        writeBytes(envelope.traceparent(), out);
    }

    @Override
    public Passage read(DataInput in) throws IOException {
        try {
            FrameEvent soFar = FrameEventCodec.decode(readBytes(in));
            Frame frame = FrameCodec.decodeOwn(Objects.requireNonNull(readBytes(in)));
            byte[] traceparent = readBytes(in);
            // A key that was wrong has left its warning.
            ByteSlice key = soFar.source() == null
                    ? null
                    : ByteSlice.of(frame.streamId().getBytes(StandardCharsets.UTF_8));
            Envelope envelope = new Envelope(
                    soFar.source(),
                    key,
                    soFar.captureTimeMicros(),
                    traceparent == null ? null : ByteSlice.of(traceparent));
            Passage passage = new Passage(new Ticket(Ticket.NONE.number(), soFar.sequence()), envelope, frame);
            passage.warnings.addAll(soFar.findings());
            if (!soFar.status().equals(FrameEvent.ACCEPTED)) {
                passage.decline(soFar.status(), passage.warnings.remove(0));
            }
            return passage;
        } catch (UnreadableRecordException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static void writeBytes(@Nullable ByteSlice bytes, DataOutput out) throws IOException {
        out.writeInt(bytes == null ? -1 : bytes.length());
        if (bytes != null) {
            out.write(bytes.array(), bytes.offset(), bytes.length());
        }
    }

    private static byte @Nullable [] readBytes(DataInput in) throws IOException {
        int length = in.readInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }
}
