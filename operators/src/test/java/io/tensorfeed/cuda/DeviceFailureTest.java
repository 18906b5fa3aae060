package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Work;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.QueuedEngine;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.TestImages;
import io.tensorfeed.testing.Works;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the real engine says when the simulated device is lost. */
class DeviceFailureTest {
    private static final GpuSettings USUAL = new GpuSettings(256, 3, 1, 1 << 30);
    private static final GpuSettings DIAGNOSTIC = new GpuSettings(256, 3, 1, 1 << 30, true);

    private static Work gray(long offset) {
        Work work = Works.of(
                Frame.builder("camera", 0, "gray8", 32, 24)
                        .data(new RandomFrames(offset).bytes(32 * 24))
                        .build(),
                Works.AS_IS);
        return new Work(work.surface(), work.tasks(), new Source("frames", 3, offset));
    }

    private static QueuedEngine open(SlotContexts contexts, GpuSettings settings, String slot) {
        return TestEngines.open(contexts, settings, Slot.named(slot));
    }

    private static void loseAfter(SimulatedDriver driver, int calls) {
        driver.failingCall = driver.calls + calls;
        driver.failure = new FatalDeviceException("cuCall failed with 700");
    }

    @Test
    void theFirstFailureNamesItsFramesAndEveryLaterOneStandsBehindIt() {
        SimulatedDriver driver = new SimulatedDriver(4096);
        SlotContexts contexts = new SlotContexts(driver);
        QueuedEngine engine = open(contexts, USUAL, "a");
        QueuedEngine bystander = open(contexts, USUAL, "b");
        Works.run(engine, List.of(gray(1233)));
        engine.offer(gray(1234));
        loseAfter(driver, 2);

        Throwable first = org.assertj.core.api.Assertions.catchThrowable(() -> engine.offer(gray(1235)));

        assertThat(first)
                .isInstanceOf(FatalDeviceException.class)
                .hasMessageContainingAll(
                        "cuCall failed with 700",
                        "frame frames:3:1234 (buffer 1, generation 2)",
                        "gpu.diagnostics",
                        "quarantine: [\"frames:3:1234\"]");
        List<Runnable> later = List.of(
                () -> bystander.offer(gray(7)), engine::close, bystander::close, () -> open(contexts, USUAL, "c"));
        for (Runnable call : later) {
            assertThatThrownBy(call::run)
                    .hasMessage(first.getMessage())
                    .satisfies(e -> assertThat(e.getSuppressed()).hasSize(1));
        }
        driver.assertClean();
    }

    @Test
    void aSlotThatWasOnlyOpeningDoesNotHideTheFrames() {
        SimulatedDriver driver = new SimulatedDriver(4096);
        SlotContexts contexts = new SlotContexts(driver);
        QueuedEngine engine = open(contexts, USUAL, "a");
        engine.offer(gray(5));
        loseAfter(driver, 0);

        assertThatThrownBy(() -> open(contexts, USUAL, "b")).hasMessageContaining("no frame of this slot");
        assertThatThrownBy(engine::take).hasMessageContaining("frame frames:3:5");
    }

    @Test
    void theDiagnosticModePinsAFailureToItsStageFrameAndChunk() {
        List<String> places = new ArrayList<>();
        for (int call = 0; ; call++) {
            SimulatedDriver driver = new SimulatedDriver(4096);
            QueuedEngine engine = open(new SlotContexts(driver), DIAGNOSTIC, "a");
            Works.run(engine, List.of(gray(1), gray(2)));
            loseAfter(driver, call);
            try {
                engine.offer(gray(3));
                break;
            } catch (FatalDeviceException e) {
                assertThat(e.getMessage())
                        .contains("with frame frames:3:3 (buffer 1, generation 3) in flight")
                        .doesNotContain("any frame");
                java.util.regex.Pattern.compile("in the (\\w+ of chunk \\d) of 3")
                        .matcher(e.getMessage())
                        .results()
                        .forEach(found -> places.add(found.group(1)));
            }
        }
        assertThat(places.stream().distinct())
                .containsExactlyElementsOf(Stream.of(1, 2, 3)
                        .flatMap(chunk ->
                                Stream.of("upload", "kernel", "download").map(stage -> stage + " of chunk " + chunk))
                        .toList());
    }

    @Test
    void theDiagnosticModeGivesTheSameTensorsAndTimesEachStage() {
        SimulatedDriver driver = new SimulatedDriver(1);
        List<Work> works = List.of(
                gray(1),
                Works.of(
                        TestImages.frame(TestImages.png(TestImages.picture(24, 16, 1)))
                                .build(),
                        Works.AS_IS),
                gray(2));
        try (QueuedEngine engine = open(new SlotContexts(driver), DIAGNOSTIC, "a")) {
            List<Outcome> outcomes = Works.run(engine, works);
            assertThat(Works.contents(outcomes)).isEqualTo(Works.contents(Works.onCpu(works)));
            assertThat(((Outcome.Converted) outcomes.get(0)).timings()).containsKeys("upload", "kernel", "download");
        }
        driver.assertClean();
    }

    @Test
    void aGpuThatIsTooSmallRejectsTheFrameAndSaysItsSize() {
        SimulatedDriver driver = new SimulatedDriver(1);
        driver.deviceRoom = 100;
        try (QueuedEngine engine = open(new SlotContexts(driver), USUAL, "a")) {
            assertThat(((Outcome.Rejected) Works.run(engine, List.of(gray(1))).get(0))
                            .error()
                            .message())
                    .contains("a GPU that has 100 in all");
        }
        driver.assertClean();
    }
}
