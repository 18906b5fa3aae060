package io.tensorfeed.schemas;

import io.tensorfeed.schemas.RecordResolver.Mode;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns a {@link FrameEvent} into Avro's single-object encoding of {@code FrameEvent.avsc}, and back. Thread-safe.
 *
 * <p>{@code encode} returns a new array, which the caller owns. {@code decode} also reads what earlier releases wrote.
 * It throws {@link UnreadableRecordException} for any other bytes and for null, and passes on what its {@link
 * WriterSchemas} throws. The result keeps no reference to the bytes.
 */
public final class FrameEventCodec {
    private FrameEventCodec() {}

    /** The schema that this release writes. It is shared, so do not change it. */
    public static Schema schema() {
        return RecordType.FRAME_EVENT.schema();
    }

    public static byte[] encode(FrameEvent event) {
        return encode(event, Framing.SINGLE_OBJECT);
    }

    /** As {@link #encode(FrameEvent)}, in either framing. */
    public static byte[] encode(FrameEvent event, Framing framing) {
        return new RecordWriter(framing.header(RecordType.FRAME_EVENT))
                .string(event.kind())
                .optional(event.streamId(), RecordWriter::string)
                .optional(event.sequence(), RecordWriter::int64)
                .optional(event.generation(), RecordWriter::int64)
                .optional(event.captureTimeMicros(), RecordWriter::int64)
                .map(event.attributes(), RecordWriter::string)
                .optional(event.source(), RecordWriter::source)
                .string(event.status())
                .array(event.findings(), FrameEventCodec::writeFinding)
                .array(event.tensors(), FrameEventCodec::writeTensorSummary)
                .optional(event.backend(), RecordWriter::string)
                .optional(event.device(), RecordWriter::string)
                .optional(event.decoder(), RecordWriter::string)
                .map(event.timings(), RecordWriter::int64)
                .end();
    }

    public static FrameEvent decode(byte @Nullable [] bytes) throws UnreadableRecordException {
        return decode(bytes, WriterSchemas.NONE);
    }

    /** As {@link #decode(byte[])}, in either framing. */
    public static FrameEvent decode(byte @Nullable [] bytes, WriterSchemas schemas) throws UnreadableRecordException {
        RecordReader in = RecordResolver.open(RecordType.FRAME_EVENT, bytes, schemas, Mode.WHOLE);
        return in.end(new FrameEvent(
                in.string("kind"),
                in.optional("streamId", in::string),
                in.optional("sequence", in::int64),
                in.optional("generation", in::int64),
                in.optional("captureTimeMicros", in::int64),
                in.map("attributes", in::string),
                in.optional("source", in::source),
                in.string("status"),
                in.array("findings", field -> readFinding(in)),
                in.array("tensors", field -> readTensorSummary(in)),
                in.optional("backend", in::string),
                in.optional("device", in::string),
                in.optional("decoder", in::string),
                in.map("timings", in::int64)));
    }

    private static void writeFinding(RecordWriter out, Finding finding) {
        out.string(finding.code())
                .string(finding.severity())
                .string(finding.message())
                .optional(finding.recipe(), RecordWriter::string)
                .optional(finding.region(), RecordWriter::int32)
                .optional(finding.plane(), RecordWriter::int32)
                .optional(finding.expected(), RecordWriter::int64)
                .optional(finding.actual(), RecordWriter::int64);
    }

    private static Finding readFinding(RecordReader in) throws UnreadableRecordException {
        return new Finding(
                in.string("findings.code"),
                in.string("findings.severity"),
                in.string("findings.message"),
                in.optional("findings.recipe", in::string),
                in.optional("findings.region", in::int32),
                in.optional("findings.plane", in::int32),
                in.optional("findings.expected", in::int64),
                in.optional("findings.actual", in::int64));
    }

    private static void writeTensorSummary(RecordWriter out, TensorSummary tensor) {
        out.string(tensor.recipe())
                .optional(tensor.region(), RecordWriter::int32)
                .string(tensor.dtype())
                .string(tensor.layout())
                .array(tensor.shape(), RecordWriter::int32)
                .float64(tensor.scaleX())
                .float64(tensor.scaleY())
                .float64(tensor.offsetX())
                .float64(tensor.offsetY());
    }

    private static TensorSummary readTensorSummary(RecordReader in) throws UnreadableRecordException {
        return new TensorSummary(
                in.string("tensors.recipe"),
                in.optional("tensors.region", in::int32),
                in.string("tensors.dtype"),
                in.string("tensors.layout"),
                in.array("tensors.shape", in::int32),
                in.float64("tensors.scaleX"),
                in.float64("tensors.scaleY"),
                in.float64("tensors.offsetX"),
                in.float64("tensors.offsetY"));
    }
}
