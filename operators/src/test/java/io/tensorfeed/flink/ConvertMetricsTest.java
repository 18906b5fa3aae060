package io.tensorfeed.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.convert.OpenEngine;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.settings.AgeClock;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.WarningAction;
import io.tensorfeed.testing.PlantedEngine;
import io.tensorfeed.testing.RandomFrames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ConvertMetricsTest {
    private final WatchedEnvironment environment = new WatchedEnvironment(name -> Set.of());
    private OneInputStreamOperatorTestHarness<FrameInput, FrameResult> harness;

    @AfterEach
    void closeEverything() throws Exception {
        harness.getOperator().close();
        environment.close();
    }

    @Test
    void framesAreCountedByStatusAndCodeAndNoMetricAppearsForThem() throws Exception {
        open(Checks.DEFAULT
                .withWarning(FindingCode.SEQUENCE_REPEAT, WarningAction.REJECT)
                .withMaxAge(Duration.ofHours(1), AgeClock.CAMERA)
                .withSilence(Duration.ofHours(1)));
        harness.setProcessingTime(Duration.ofDays(1).toMillis());
        Set<String> atTheStart = environment.metricNames();

        send(frame(0));
        send(frame(2).regions(Collections.nCopies(2, new Region(-1, 0, 4, 4, null))));
        send(frame(2));
        send(frame(3).captureTimeMicros(0L));
        harness.processElement(new FrameInput.CaughtUp(null, 0, 0, Long.MAX_VALUE), 0);

        assertThat(List.of("framesAccepted", "framesRejected", "framesDropped", "framesInFlight"))
                .extracting(environment::metric)
                .containsExactly(2L, 1L, 1L, 0L);
        assertThat(List.of("SEQUENCE_GAP", "REGION_CLIPPED", "STREAM_SILENT", "SEQUENCE_REPEAT"))
                .extracting(code -> environment.metric("code." + code + ".warnings"))
                .containsExactly(1L, 1L, 1L, 0L);
        assertThat(List.of("code.SEQUENCE_REPEAT.rejections", "frameBytes", "tensorBytes", "stage.convert.frames"))
                .extracting(environment::metric)
                .containsExactly(1L, 4 * 16L, 2 * 48L, 1L);
        assertThat(environment.metric("stage.total.micros"))
                .isEqualTo(harness.extractOutputValues().stream()
                        .mapToLong(result -> result.event().timings().getOrDefault("total", 0L))
                        .sum());
        assertThat(environment.metricNames()).isEqualTo(atTheStart);
    }

    @Test
    void latencyFillsCumulativeBucketsWhateverTheCamerasClockSays() throws Exception {
        open(Checks.DEFAULT);
        harness.setProcessingTime(1_000_000_000);

        send(frame(0).captureTimeMicros((1_000_000_000L - 100) * 1000));
        send(frame(1).captureTimeMicros(Long.MAX_VALUE));
        send(frame(2).captureTimeMicros(Long.MIN_VALUE));
        send(frame(3));

        assertThat(List.of("5", "50", "100", "60000", "Inf"))
                .extracting(bound -> environment.metric("le." + bound + ".latencyMillis"))
                .containsExactly(1L, 1L, 2L, 2L, 3L);
        assertThat(environment.metric("latencyMillisSum")).isEqualTo(100 + 86_400_000);
    }

    @Test
    void eachOfTheEnginesFiguresHasItsGauge() throws Exception {
        open(new ConvertOperator<>(
                ConverterSettings.of(),
                (settings, slot) -> new OpenEngine(new PlantedEngine(), null),
                Tensorfeed.RESULTS,
                null));

        assertThat(List.of(
                        "bytesUploaded",
                        "bytesDownloaded",
                        "decoderFallbacks",
                        "pinnedBytes",
                        "deviceBytes",
                        "buffers",
                        "buffersInUse",
                        "bufferAllocations",
                        "bufferUses"))
                .extracting(environment::metric)
                .containsExactly(5L, 6L, 7L, 8L, 9L, 10L, 11L, 12L, 13L);
    }

    @Test
    void theManualHasEveryMetricAndEveryCode() throws Exception {
        open(Checks.DEFAULT);

        assertThat(environment.metricNames())
                .isNotEmpty()
                .extracting(name -> name.substring(name.lastIndexOf('.') + 1) + "` |")
                .allMatch(page("metrics.md")::contains);
        assertThat(FindingCode.values())
                .extracting(code -> "| `" + code + "` |")
                .allMatch(page("findings.md")::contains);
    }

    private static String page(String name) throws IOException {
        return Files.readString(Path.of("..", "docs", name));
    }

    private void open(Checks checks) throws Exception {
        Recipe crops = Recipe.builder("crops").each(Each.REGION).size(2, 2).build();
        open(new ConvertOperator<>(
                ConverterSettings.of(crops).withBackend(Backend.CPU).withChecks(checks), Tensorfeed.RESULTS, null));
    }

    private void open(ConvertOperator<FrameResult> operator) throws Exception {
        harness = new OneInputStreamOperatorTestHarness<>(operator, new FrameInputSerializer(), environment);
        harness.setup(new FrameResultSerializer());
        harness.open();
    }

    private void send(Frame.Builder frame) throws Exception {
        harness.processElement(FrameInput.of(frame.build()), 0);
    }

    private static Frame.Builder frame(long sequence) {
        return Frame.builder("cam", sequence, "gray8", 4, 4).data(new RandomFrames(sequence).bytes(16));
    }
}
