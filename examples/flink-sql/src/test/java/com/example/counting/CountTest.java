package com.example.counting;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.PredictionCodec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the statements of {@code count.sql}. */
class CountTest {
    private final StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(1);
    private final StreamTableEnvironment tables = StreamTableEnvironment.create(flink);
    private String view;
    private String query;

    @BeforeEach
    void declareTheTopic() throws Exception {
        String[] statements = Files.readString(Path.of("count.sql")).split(";");
        tables.getConfig().setLocalTimeZone(ZoneOffset.UTC);
        tables.executeSql(statements[0]);
        tables.executeSql(statements[1]);
        view = statements[2];
        query = statements[3];
    }

    @Test
    void theKafkaConnectorTakesTheTablesOptionsAndWatermark() {
        tables.executeSql(view);

        String plan = tables.explainSql(query);
        assertTrue(plan.contains("idletimeout=[30000]"), plan);
    }

    @Test
    void boxesAreCountedByCameraMinuteAndLabel() throws Exception {
        replaceTheTopic(
                record("dock", "08:00:01", "person", "person", "truck"),
                record("gate", "08:00:30", "person"),
                record("yard", "08:00:40"),
                record("dock", "08:01:00", "person"),
                record("dock", "08:00:59.999", "person"),
                record("gate", "08:01:10", (String) null));
        tables.executeSql(view);

        List<String> counts = new ArrayList<>();
        try (CloseableIterator<Row> rows = tables.executeSql(query).collect()) {
            rows.forEachRemaining(row -> counts.add(row.toString()));
        }
        assertEquals(
                List.of(
                        "+I[dock, 2026-01-05T08:00, person, 3]",
                        "+I[dock, 2026-01-05T08:00, truck, 1]",
                        "+I[dock, 2026-01-05T08:01, person, 1]",
                        "+I[gate, 2026-01-05T08:00, person, 1]",
                        "+I[gate, 2026-01-05T08:01, class 7, 1]"),
                counts.stream().sorted().toList());
    }

    /** Hides the table behind one with the same columns and watermark, which holds these records. */
    private void replaceTheTopic(Row... records) {
        Schema columns = Schema.newBuilder()
                .fromResolvedSchema(tables.from("predictions").getResolvedSchema())
                .build();
        tables.createTemporaryView(
                "predictions",
                flink.fromData(
                        List.of(records), Types.ROW_NAMED(new String[] {"payload"}, Types.PRIMITIVE_ARRAY(Types.BYTE))),
                columns);
    }

    private static Row record(String camera, String time, String... labels) {
        long micros = Instant.parse("2026-01-05T" + time + "Z").toEpochMilli() * 1000;
        List<Detection> boxes = Arrays.stream(labels)
                .map(label -> new Detection(0, 0, 8, 8, 0.9f, 7, label))
                .toList();
        Object payload = PredictionCodec.encode(new Prediction(
                camera, 0, 0, micros, Map.of(), null, 0, 1, "things", "", null, null, 64, 64, null, 0, false, 1, 1, 0,
                0, List.of(), boxes, List.of()));
        return Row.of(payload);
    }
}
