package io.tensorfeed.schemas;

import io.tensorfeed.schemas.RecordResolver.Mode;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns a {@link Prediction} into Avro's single-object encoding of {@code Prediction.avsc}, and back. Thread-safe.
 *
 * <p>{@code encode} returns a new array, which the caller owns. {@code decode} throws {@link UnreadableRecordException}
 * for any other bytes and for null, and passes on what its {@link WriterSchemas} throws.
 */
public final class PredictionCodec {
    private PredictionCodec() {}

    /** The schema that this release writes. It is shared, so do not change it. */
    public static Schema schema() {
        return RecordType.PREDICTION.schema();
    }

    public static byte[] encode(Prediction prediction) {
        return encode(prediction, Framing.SINGLE_OBJECT);
    }

    /** As {@link #encode(Prediction)}, in either framing. */
    public static byte[] encode(Prediction prediction, Framing framing) {
        return fields(prediction, framing).end();
    }

    /** Each output's {@code data} may be a window on {@code bytes}, which must not change while that is in use. */
    public static Prediction decode(byte @Nullable [] bytes) throws UnreadableRecordException {
        return decode(bytes, WriterSchemas.NONE);
    }

    /** As {@link #decode(byte[])}, in either framing. */
    public static Prediction decode(byte @Nullable [] bytes, WriterSchemas schemas) throws UnreadableRecordException {
        return read(RecordResolver.open(RecordType.PREDICTION, bytes, schemas, Mode.WHOLE));
    }

    private static Prediction read(RecordReader in) throws UnreadableRecordException {
        return in.end(new Prediction(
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
                in.array("detections", field -> readDetection(in)),
                in.array("outputs", field -> readOutput(in))));
    }

    private static RecordWriter fields(Prediction prediction, Framing framing) {
        return new RecordWriter(framing.header(RecordType.PREDICTION))
                .string(prediction.streamId())
                .int64(prediction.sequence())
                .int64(prediction.generation())
                .optional(prediction.captureTimeMicros(), RecordWriter::int64)
                .map(prediction.attributes(), RecordWriter::string)
                .optional(prediction.source(), RecordWriter::source)
                .int32(prediction.index())
                .int32(prediction.count())
                .string(prediction.recipe())
                .string(prediction.recipeHash())
                .optional(prediction.region(), RecordWriter::int32)
                .optional(prediction.regionId(), RecordWriter::string)
                .int32(prediction.pictureWidth())
                .int32(prediction.pictureHeight())
                .optional(prediction.crop(), RecordWriter::rect)
                .int32(prediction.rotation())
                .bool(prediction.mirror())
                .float64(prediction.scaleX())
                .float64(prediction.scaleY())
                .float64(prediction.offsetX())
                .float64(prediction.offsetY())
                .array(prediction.warnings(), RecordWriter::string)
                .array(prediction.detections(), PredictionCodec::writeDetection)
                .array(prediction.outputs(), PredictionCodec::writeOutput);
    }

    private static void writeDetection(RecordWriter out, Detection detection) {
        out.float32(detection.x())
                .float32(detection.y())
                .float32(detection.width())
                .float32(detection.height())
                .float32(detection.score())
                .int32(detection.classId())
                .optional(detection.label(), RecordWriter::string);
    }

    private static Detection readDetection(RecordReader in) throws UnreadableRecordException {
        return new Detection(
                in.float32("detections.x"),
                in.float32("detections.y"),
                in.float32("detections.width"),
                in.float32("detections.height"),
                in.float32("detections.score"),
                in.int32("detections.classId"),
                in.optional("detections.label", in::string));
    }

    private static void writeOutput(RecordWriter out, ModelOutput output) {
        out.string(output.name())
                .string(output.dtype())
                .array(output.shape(), RecordWriter::int32)
                .bytes(output.data());
    }

    private static ModelOutput readOutput(RecordReader in) throws UnreadableRecordException {
        return new ModelOutput(
                in.string("outputs.name"),
                in.string("outputs.dtype"),
                in.array("outputs.shape", in::int32),
                in.bytes("outputs.data"));
    }
}
