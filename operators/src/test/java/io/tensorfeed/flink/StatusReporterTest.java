package io.tensorfeed.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.health.StatusSink;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.Status;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.WarningAction;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

class StatusReporterTest {
    private static Envelope on(int partition, String key) {
        return new Envelope(
                new Source("frames", partition, 0), ByteSlice.of(key.getBytes(StandardCharsets.UTF_8)), null, null);
    }

    private static FrameInput frame(int partition, String id, int bytes) {
        return new FrameInput.Parsed(
                Frame.builder(id, 0, "gray8", 2, 2).data(new byte[bytes]).build(), on(partition, id));
    }

    @Test
    void theGaugesCountTheStreamsOfEachStateAndTheOpenFaults() throws Exception {
        ConverterSettings settings = ConverterSettings.of(
                        Recipe.builder("small").size(2, 2).build())
                .withBackend(Backend.CPU)
                .withChecks(Checks.DEFAULT.withWarning(FindingCode.BLANK, WarningAction.OFF));
        ConvertOperator<FrameResult> operator = new ConvertOperator<>(settings, Tensorfeed.RESULTS, null);
        operator.reportingTo(Nowhere::new);
        try (WatchedEnvironment environment = new WatchedEnvironment(name -> Set.of())) {
            OneInputStreamOperatorTestHarness<FrameInput, FrameResult> harness =
                    new OneInputStreamOperatorTestHarness<>(operator, new FrameInputSerializer(), environment);
            harness.setup(new FrameResultSerializer());
            harness.open();
            for (FrameInput input : List.of(
                    frame(0, "sound", 4),
                    frame(0, "short", 1),
                    frame(1, "dead", 4),
                    frame(1, "gone", 4),
                    new FrameInput.CaughtUp("frames", 1, 0, System.currentTimeMillis() + 3_600_000))) {
                harness.processElement(input, 0);
            }
            operator.prepareSnapshotPreBarrier(1);
            harness.setProcessingTime(Status.PERIOD.toMillis());
            List<Long> gauges = Stream.of(
                            "state.ok.streams",
                            "state.warning.streams",
                            "state.failing.streams",
                            "state.down.streams",
                            "code.STREAM_SILENT.openFaults",
                            "code.DARK.openFaults")
                    .map(environment::metric)
                    .toList();
            operator.close();

            assertThat(gauges).containsExactly(1L, 0L, 1L, 2L, 2L, 0L);
        }
    }

    private static final class Nowhere implements StatusSink {
        @Override
        public void show(String streamId, Supplier<Preview> preview) {}

        @Override
        public void report(SlotStatus slot, List<StreamStatus> streams) {}

        @Override
        public void close() {}
    }
}
