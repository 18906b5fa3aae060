package io.tensorfeed.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tensorfeed.cli.Main;
import io.tensorfeed.cli.embedded.LocalStack;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.ModelOutput;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.GpuSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks of workload H. Nothing here asserts a speed. */
class ModelWorkloadTest {
    @TempDir
    Path folder;

    private final StringWriter printed = new StringWriter();

    private Path copy(Class<?> beside, String resource, String name) throws IOException {
        try (InputStream bytes = beside.getResourceAsStream(resource)) {
            Files.copy(bytes, folder.resolve(name));
        }
        return folder.resolve(name);
    }

    private int bench(String... arguments) {
        return Main.run(new PrintWriter(printed), new PrintWriter(printed), arguments);
    }

    private static ByteSlice floats(float... values) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(values);
        return ByteSlice.of(bytes.array());
    }

    @Test
    void theConverterAndTheModelAloneGiveTheReferencesOutputs() throws Exception {
        copy(Main.class, "demo/h264.mkv", "h264.mkv");
        WorkloadData inputs = WorkloadData.of(Workload.H, folder, copy(getClass(), "half.onnx", "model.onnx"));
        assertThat(inputs.model().expected()).doesNotHaveDuplicates();
        try (Comparison comparison = new Comparison(Workload.H);
                PythonPeers python = new PythonPeers("unused")) {
            new ContenderList(Set.of(RowKind.CPU, RowKind.LIMITS), false, 2, GpuSettings.DEFAULT, python)
                    .enter(comparison, inputs, 0);

            List<Row> rows = comparison.run(0.001, 5);

            assertThat(rows)
                    .extracting(Row::contender)
                    .containsExactly(ContenderList.MODEL_ALONE, ContenderList.MODEL_ALONE, ContenderList.CPU);
            assertThat(rows).allSatisfy(row -> {
                assertThat(row.problem()).isNull();
                assertThat(row.levelsOff()).isZero();
            });
        }
    }

    @Test
    void throughKafkaTheJobAndAConsumerGiveTheReferencesOutputs() throws Exception {
        copy(Main.class, "demo/h264.mkv", "h264.mkv");
        WorkloadData inputs = WorkloadData.of(Workload.H, folder, copy(getClass(), "half.onnx", "it's #1.onnx"));
        try (LocalStack stack = LocalStack.create(Map.of(), false)) {
            Testbed bed = new Testbed(stack, Backend.CPU, 1, GpuSettings.DEFAULT);

            List<Row> rows = new KafkaRows(bed, inputs, false, 0.001, 1).run();

            assertThat(rows).hasSize(4).allSatisfy(row -> {
                assertThat(row.problem()).isNull();
                assertThat(row.levelsOff()).isZero();
            });
        }
    }

    @Test
    void anOutputIsJudgedAgainstTheSpanOfTheExpectedValues() {
        ModelData model = new ModelData(
                Workload.H.recipe(), List.of(new ModelOutput("scores", "float32", List.of(2), floats(-10, 41))));

        assertThat(model.levelsOff(0, floats(-10, 41))).isZero();
        assertThat(model.levelsOff(0, floats(-9, 41))).isCloseTo(2.5, within(1e-9));
        assertThat(model.levelsOff(0, floats(Float.NaN, 41))).isNaN();
        assertThat(model.levelsOff(0, floats(-10))).isInfinite();
    }

    @Test
    void withoutAModelItIsNotRunAndSaysWhy() {
        assertThat(bench("bench", "--workloads", "H", "--only", "cpu")).isZero();
        assertThat(printed.toString()).contains("not run: give it a model with --model");
    }

    @Test
    void aModelThatDoesNotFitIsRefusedBeforeAnythingIsTimed() throws IOException {
        Path float32 = copy(Main.class, "demo/ball.onnx", "ball.onnx");

        assertThat(bench("bench", "--model", float32.toString())).isEqualTo(2);
        assertThat(printed.toString()).contains("ball.onnx", "float32", "float16");
    }
}
