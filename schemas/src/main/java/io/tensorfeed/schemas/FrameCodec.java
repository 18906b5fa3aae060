package io.tensorfeed.schemas;

import io.tensorfeed.schemas.RecordResolver.Mode;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns a {@link Frame} into Avro's single-object encoding of {@code Frame.avsc}, and back. Thread-safe.
 *
 * <p>{@code encode} returns a new array, which the caller owns. {@code decode} also reads what earlier releases wrote.
 * It throws {@link UnreadableRecordException} for any other bytes and for null, and passes on what its {@link
 * WriterSchemas} throws.
 */
public final class FrameCodec {
    private FrameCodec() {}

    /** The schema that this release writes. It is shared, so do not change it. */
    public static Schema schema() {
        return RecordType.FRAME.schema();
    }

    /** Copies {@code data} once, into the array that it returns. */
    public static byte[] encode(Frame frame) {
        return encode(frame, Framing.SINGLE_OBJECT);
    }

    /** As {@link #encode(Frame)}, in either framing. */
    public static byte[] encode(Frame frame, Framing framing) {
        return fields(frame, framing).end(frame.data());
    }

    /** As {@link #encode(Frame, Framing)}, with what remains in {@code data} in place of the frame's own. */
    public static byte[] encode(Frame frame, ByteBuffer data, Framing framing) {
        return fields(frame, framing).end(data);
    }

    private static RecordWriter fields(Frame frame, Framing framing) {
        return new RecordWriter(framing.header(RecordType.FRAME))
                .string(frame.streamId())
                .int64(frame.sequence())
                .int64(frame.generation())
                .optional(frame.captureTimeMicros(), RecordWriter::int64)
                .string(frame.format())
                .int32(frame.width())
                .int32(frame.height())
                .array(frame.planes(), FrameCodec::writePlane)
                .int32(frame.batchIndex())
                .int32(frame.batchSize())
                .int64(frame.batchStride())
                .optional(frame.colorMatrix(), RecordWriter::string)
                .optional(frame.colorRange(), RecordWriter::string)
                .optional(frame.crop(), RecordWriter::rect)
                .int32(frame.rotation())
                .bool(frame.mirror())
                .array(frame.regions(), FrameCodec::writeRegion)
                .optional(frame.crc32c(), RecordWriter::int64)
                .map(frame.attributes(), RecordWriter::string);
    }

    /** The frame's {@code data} is a window on {@code bytes}, which must not change while the frame is in use. */
    public static Frame decode(byte @Nullable [] bytes) throws UnreadableRecordException {
        return decode(bytes, WriterSchemas.NONE);
    }

    /** As {@link #decode(byte[])}, in either framing. */
    public static Frame decode(byte @Nullable [] bytes, WriterSchemas schemas) throws UnreadableRecordException {
        return read(RecordResolver.open(RecordType.FRAME, bytes, schemas, Mode.WHOLE));
    }

    /**
     * As {@link #decode(byte[])}, without the caps on items and text. Only for what the same program encoded: a record
     * from elsewhere could take dozens of times its size on the heap.
     */
    public static Frame decodeOwn(byte[] bytes) throws UnreadableRecordException {
        return read(RecordResolver.open(RecordType.FRAME, bytes, WriterSchemas.NONE, Mode.UNCAPPED));
    }

    /** Every field but {@code data}, which is left empty, from the first bytes of a record. */
    public static Frame decodeHead(byte[] start, WriterSchemas schemas) throws UnreadableRecordException {
        return read(RecordResolver.open(RecordType.FRAME, start, schemas, Mode.HEAD));
    }

    private static Frame read(RecordReader in) throws UnreadableRecordException {
        return in.end(new Frame(
                in.string("streamId"),
                in.int64("sequence"),
                in.int64("generation"),
                in.optional("captureTimeMicros", in::int64),
                in.string("format"),
                in.int32("width"),
                in.int32("height"),
                in.array("planes", field -> readPlane(in)),
                in.int32("batchIndex"),
                in.int32("batchSize"),
                in.int64("batchStride"),
                in.optional("colorMatrix", in::string),
                in.optional("colorRange", in::string),
                in.optional("crop", in::rect),
                in.int32("rotation"),
                in.bool("mirror"),
                in.array("regions", field -> readRegion(in)),
                in.optional("crc32c", in::int64),
                in.map("attributes", in::string),
                in.data()));
    }

    private static void writePlane(RecordWriter out, Plane plane) {
        out.int64(plane.offset())
                .int32(plane.pitch())
                .int32(plane.pixelStride())
                .optional(plane.extent(), RecordWriter::int64);
    }

    private static Plane readPlane(RecordReader in) throws UnreadableRecordException {
        return new Plane(
                in.int64("planes.offset"),
                in.int32("planes.pitch"),
                in.int32("planes.pixelStride"),
                in.optional("planes.extent", in::int64));
    }

    private static void writeRegion(RecordWriter out, Region region) {
        out.int32(region.x())
                .int32(region.y())
                .int32(region.width())
                .int32(region.height())
                .optional(region.id(), RecordWriter::string);
    }

    private static Region readRegion(RecordReader in) throws UnreadableRecordException {
        return new Region(
                in.int32("regions.x"),
                in.int32("regions.y"),
                in.int32("regions.width"),
                in.int32("regions.height"),
                in.optional("regions.id", in::string));
    }
}
