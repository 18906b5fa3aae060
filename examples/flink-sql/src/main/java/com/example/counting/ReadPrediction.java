package com.example.counting;

import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;

/** Makes a row of a prediction's bytes. Flink's own Avro format does not read Avro's single-object encoding. */
public final class ReadPrediction extends ScalarFunction {
    private static final long serialVersionUID = 1;

    @DataTypeHint("ROW<camera STRING, captured TIMESTAMP_LTZ(3), boxes ARRAY<ROW<label STRING, score FLOAT>>>")
    public Row eval(byte[] record) {
        Prediction prediction = decode(record);
        // Flink refuses a row with no time. In 1970, such a row is late, and holds back no other.
        long micros = Objects.requireNonNullElse(prediction.captureTimeMicros(), 0L);
        return Row.of(
                prediction.streamId(),
                Instant.EPOCH.plus(micros, ChronoUnit.MICROS).truncatedTo(ChronoUnit.MILLIS),
                prediction.detections().stream().map(ReadPrediction::box).toArray(Row[]::new));
    }

    /** The code that Flink generates for a source's watermarks cannot call a function with checked exceptions. */
    private static Prediction decode(byte[] record) {
        try {
            return PredictionCodec.decode(record);
        } catch (UnreadableRecordException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static Row box(Detection found) {
        return Row.of(Objects.requireNonNullElse(found.label(), "class " + found.classId()), found.score());
    }
}
