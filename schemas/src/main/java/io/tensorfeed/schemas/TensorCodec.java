package io.tensorfeed.schemas;

import io.tensorfeed.schemas.RecordResolver.Mode;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns a {@link Tensor} into Avro's single-object encoding of {@code Tensor.avsc}, and back. Thread-safe.
 *
 * <p>{@code encode} returns a new array, which the caller owns. {@code decode} also reads what earlier releases wrote.
 * It throws {@link UnreadableRecordException} for any other bytes and for null, and passes on what its {@link
 * WriterSchemas} throws.
 */
public final class TensorCodec {
    private TensorCodec() {}

    /** The schema that this release writes. It is shared, so do not change it. */
    public static Schema schema() {
        return RecordType.TENSOR.schema();
    }

    /** Copies {@code data} once, into the array that it returns. */
    public static byte[] encode(Tensor tensor) {
        return encode(tensor, Framing.SINGLE_OBJECT);
    }

    /** As {@link #encode(Tensor)}, in either framing. */
    public static byte[] encode(Tensor tensor, Framing framing) {
        return fields(tensor, framing).end(tensor.data());
    }

    /** The length of what {@link #encode(Tensor)} would return, found without copying {@code data}. */
    public static int encodedSize(Tensor tensor) {
        int dataLength = tensor.data().length();
        return Math.addExact(header(tensor, Framing.SINGLE_OBJECT, dataLength).length, dataLength);
    }

    /** All of the tensor's record that stands before {@code dataLength} bytes of data, whatever data it has now. */
    @Internal
    public static byte[] header(Tensor tensor, Framing framing, int dataLength) {
        return fields(tensor, framing).head(dataLength);
    }

    /** The tensor's {@code data} is a window on {@code bytes}, which must not change while the tensor is in use. */
    public static Tensor decode(byte @Nullable [] bytes) throws UnreadableRecordException {
        return decode(bytes, WriterSchemas.NONE);
    }

    /** As {@link #decode(byte[])}, in either framing. */
    public static Tensor decode(byte @Nullable [] bytes, WriterSchemas schemas) throws UnreadableRecordException {
        RecordReader in = RecordResolver.open(RecordType.TENSOR, bytes, schemas, Mode.WHOLE);
        return in.end(new Tensor(
                in.string("streamId"),
                in.int64("sequence"),
                in.int64("generation"),
                in.optional("captureTimeMicros", in::int64),
                in.map("attributes", in::string),
                in.optional("source", in::source),
                in.int32("index"),
                in.int32("count"),
                in.string("recipe"),
                in.string("recipeHash"),
                in.optional("region", in::int32),
                in.optional("regionId", in::string),
                in.string("dtype"),
                in.string("layout"),
                in.array("shape", in::int32),
                in.string("channels"),
                in.float32("divisor"),
                in.array("mean", in::float32),
                in.array("std", in::float32),
                in.int32("pictureWidth"),
                in.int32("pictureHeight"),
                in.optional("crop", in::rect),
                in.int32("rotation"),
                in.bool("mirror"),
                in.float64("scaleX"),
                in.float64("scaleY"),
                in.float64("offsetX"),
                in.float64("offsetY"),
                in.array("warnings", in::string),
                in.string("encoding"),
                in.data()));
    }

    private static RecordWriter fields(Tensor tensor, Framing framing) {
        return new RecordWriter(framing.header(RecordType.TENSOR))
                .string(tensor.streamId())
                .int64(tensor.sequence())
                .int64(tensor.generation())
                .optional(tensor.captureTimeMicros(), RecordWriter::int64)
                .map(tensor.attributes(), RecordWriter::string)
                .optional(tensor.source(), RecordWriter::source)
                .int32(tensor.index())
                .int32(tensor.count())
                .string(tensor.recipe())
                .string(tensor.recipeHash())
                .optional(tensor.region(), RecordWriter::int32)
                .optional(tensor.regionId(), RecordWriter::string)
                .string(tensor.dtype())
                .string(tensor.layout())
                .array(tensor.shape(), RecordWriter::int32)
                .string(tensor.channels())
                .float32(tensor.divisor())
                .array(tensor.mean(), RecordWriter::float32)
                .array(tensor.std(), RecordWriter::float32)
                .int32(tensor.pictureWidth())
                .int32(tensor.pictureHeight())
                .optional(tensor.crop(), RecordWriter::rect)
                .int32(tensor.rotation())
                .bool(tensor.mirror())
                .float64(tensor.scaleX())
                .float64(tensor.scaleY())
                .float64(tensor.offsetX())
                .float64(tensor.offsetY())
                .array(tensor.warnings(), RecordWriter::string)
                .string(tensor.encoding());
    }
}
