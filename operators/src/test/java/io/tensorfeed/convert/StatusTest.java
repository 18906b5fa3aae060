package io.tensorfeed.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.health.SlotLoad;
import io.tensorfeed.image.HostJpegEncoder;
import io.tensorfeed.recipe.MotionSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.schemas.status.StreamStatus.State;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.StreamChecks;
import io.tensorfeed.settings.WarningAction;
import io.tensorfeed.testing.ColouredScenes;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class StatusTest {
    private static final ConverterSettings PLAIN = ConverterSettings.of(Rig.BOXED);

    private static Recipe.Builder small(String name) {
        return Recipe.builder(name).size(4, 4);
    }

    private static void send(Rig rig, int from, int to, long everyMillis) {
        for (int sequence = from; sequence < to; sequence++) {
            rig.nowMillis += everyMillis;
            rig.send(Rig.gray("cam", sequence));
        }
    }

    static Stream<Recipe> choosers() {
        return Stream.of(
                small("all").build(),
                small("some").every(3).build(),
                small("rare").every(1000).build(),
                small("other").streams(List.of("dock-*")).build(),
                small("motion")
                        .motion(new MotionSettings(25, 0.005, Duration.ofHours(1)))
                        .build());
    }

    @ParameterizedTest
    @MethodSource("choosers")
    void looksComeOnceAPeriodAndChangeNoResult(Recipe recipe) {
        ConverterSettings settings = ConverterSettings.of(recipe).withChecks(Checks.DEFAULT.withAudit(2));
        WatchedRig watched = new WatchedRig(settings);
        List<List<?>> outcomes = new ArrayList<>();
        for (Rig rig : List.of(watched.rig, new Rig(settings, new CpuEngine()))) {
            List<Object> outcome = new ArrayList<>();
            for (int sequence = 0; sequence < 60; sequence++) {
                rig.nowMillis += 500;
                FrameResult result = rig.send(
                        sequence < 40
                                ? ColouredScenes.frame("cam", sequence, sequence < 7 ? 0 : 30, 0xff)
                                : Frame.builder("cam", sequence, "jpeg", 0, 0).data(jpeg(sequence < 50)));
                FrameEvent event = result.event();
                outcome.add(Arrays.asList(
                        event.status(),
                        event.findings(),
                        event.decoder(),
                        event.timings().keySet()));
                result.tensors()
                        .forEach(
                                tensor -> outcome.add(ByteSlice.of(tensor.data().toArray())));
            }
            outcomes.add(outcome);
        }
        assertThat(outcomes.get(0)).isEqualTo(outcomes.get(1));
        assertThat(watched.previews).hasSizeBetween(3, 6);
    }

    private static byte[] jpeg(boolean sound) {
        byte[] file = HostJpegEncoder.encode(ByteSlice.of(Rig.noise(1, 64 * 64)), List.of(64, 64, 1), 90)
                .toArray();
        if (!sound) {
            Arrays.fill(file, file.length - 2000, file.length - 2, (byte) 0xfe);
        }
        return file;
    }

    @Test
    void aPreviewIsSmallAndOfAPictureThatWasChosen() throws IOException {
        WatchedRig watched =
                new WatchedRig(ConverterSettings.of(small("third").every(3).build()));
        byte[] red = new byte[1280 * 720 * 3];
        IntStream.range(0, 1280 * 720).forEach(pixel -> red[3 * pixel] = (byte) 200);
        for (int sequence = 1; sequence < 14; sequence++) {
            watched.rig.nowMillis += 1000;
            watched.rig.send(Frame.builder("cam", sequence, "rgb24", 1280, 720).data(red));
        }
        assertThat(watched.previews)
                .hasSize(2)
                .allMatch(preview -> preview.recipes().size() == 1);
        Preview preview = watched.previews.get(0);
        BufferedImage image = ImageIO.read(new ByteArrayInputStream(preview.jpeg()));
        assertThat(List.of(preview.width(), preview.height(), image.getWidth(), image.getHeight()))
                .containsExactly(1280, 720, 320, 180);
        assertThat(image.getRGB(100, 100) >> 16 & 0xff).isBetween(195, 205);
        assertThat(image.getRGB(100, 100) & 0xff).isLessThan(5);
    }

    @Test
    void aBacklogPaysForOneLookAndAFloodOfStreamsForFew() {
        WatchedRig watched = new WatchedRig(PLAIN);
        send(watched.rig, 0, 500, 0);
        assertThat(watched.previews).hasSize(1);
        IntStream.range(0, 500).forEach(index -> watched.rig.send(Rig.gray("cam-" + index, 0)));
        assertThat(watched.previews).hasSizeBetween(40, 60);
    }

    @ParameterizedTest
    @CsvSource({"100, 10000", "60000, 180000"})
    void aStreamIsDownByItsOwnPaceOnceTheSlotHasCaughtUpAndStaysListed(long everyMillis, long patience)
            throws IOException {
        WatchedRig watched = new WatchedRig(PLAIN);
        send(watched.rig, 0, 10, everyMillis);
        long last = watched.rig.nowMillis;
        assertThat(watched.streams().get(0).rate()).isCloseTo(1000.0 / everyMillis, within(1e-9));
        watched.rig.nowMillis += patience - 1;
        watched.rig.caughtUp(0);
        watched.rig.nowMillis += patience;
        assertThat(watched.streams().get(0).state()).as("while it may only lag").isEqualTo(State.OK);
        watched.rig.caughtUp(0);

        WatchedRig next = watched.restored(PLAIN);
        assertThat(next.streams())
                .as("before the partition is known to be this slot's")
                .isEmpty();
        next.rig.caughtUp(0);
        StreamStatus dead = next.streams().get(0);
        assertThat(dead.state()).isEqualTo(State.DOWN);
        assertThat(dead.sinceMillis()).isEqualTo(last);
        send(next.rig, 10, 11, 1);
        StreamStatus healed = next.streams().get(0);
        assertThat(healed.state()).isEqualTo(State.OK);
        assertThat(healed.lastReason()).isEqualTo(dead.faults().get(0));
        assertThat(next.news()).as("with no silence set").isEmpty();
    }

    @Test
    void neitherATrialFrameNorAnOutageMakesLongPausesUsual() {
        WatchedRig watched = new WatchedRig(PLAIN);
        send(watched.rig, 0, 2, Duration.ofDays(1).toMillis());
        send(watched.rig, 2, 10, 100);
        send(watched.rig, 10, 11, Duration.ofHours(1).toMillis());
        watched.rig.nowMillis += 30_000;
        watched.rig.caughtUp(0);
        assertThat(watched.streams().get(0).state()).isEqualTo(State.DOWN);
    }

    @Test
    void aStreamWhoseFramesAreMostlyRejectedIsFailing() {
        WatchedRig watched = new WatchedRig(PLAIN);
        send(watched.rig, 0, 1, 100);
        watched.rig.refuse(watched.rig.envelope("cam"), null);
        assertThat(watched.streams().get(0).state()).isEqualTo(State.WARNING);
        watched.rig.refuse(watched.rig.envelope("cam"), null);
        watched.rig.refuse(watched.rig.envelope("cam"), null);
        StreamStatus status = watched.streams().get(0);
        assertThat(status.state()).isEqualTo(State.FAILING);
        assertThat(status.findings()).containsExactly(new StreamStatus.Count("UNREADABLE_RECORD", "cut short", 2));
    }

    @Test
    void lagIsTheLastRecordsWaitUntilTheSlotHasCaughtUp() {
        Rig rig = new WatchedRig(PLAIN).rig;
        Envelope written = rig.envelope("cam");
        rig.nowMillis += 42_000;
        rig.submit(new FrameInput.Parsed(Rig.gray("cam", 0).build(), written));
        assertThat(rig.converter.monitor().report().load()).isEqualTo(new SlotLoad.Figures(1 / 42.0, 1 / 42.0, 42));
        rig.caughtUp(0);
        assertThat(rig.converter.monitor().report().load().lagSeconds()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "1, 0"})
    void aStreamThatChangesItsPartitionIsListedOnceAndAlive(int from, int to) {
        WatchedRig watched = new WatchedRig(PLAIN);
        watched.rig.partition = from;
        send(watched.rig, 0, 10, 100);
        watched.rig.nowMillis += 60_000;
        watched.rig.caughtUp(0);
        watched.rig.partition = to;
        send(watched.rig, 10, 11, 100);

        assertThat(watched.streams()).extracting(StreamStatus::state).containsExactly(State.OK);
    }

    @ParameterizedTest
    @CsvSource({"7, 11", "170, 4"})
    void looksShowASlowRecipeTooAndComeNoMoreOften(int every, int withBoth) {
        WatchedRig watched = new WatchedRig(ConverterSettings.of(
                small("fast").build(), small("slow").every(every).build()));
        send(watched.rig, 0, 545, 100);

        assertThat(watched.previews).hasSizeBetween(11, 12);
        assertThat(watched.previews)
                .filteredOn(preview -> preview.recipes().size() == 2)
                .hasSize(withBoth);
    }

    @Test
    void aVideoThatHasEndedIsNotDownUntilItHasSentAgain() throws IOException {
        ConverterSettings undecoded =
                ConverterSettings.of(small("other").streams(List.of("dock-*")).build());
        WatchedRig first = new WatchedRig(undecoded);
        first.rig.send(Frame.builder("cam", 0, "h264", 0, 0).data(new byte[0]));
        WatchedRig watched = first.restored(undecoded);
        assertThat(statesAfter(watched, Duration.ofHours(1))).containsExactly(State.ENDED);
        send(watched.rig, 1, 4, 100);
        assertThat(statesAfter(watched, Duration.ofHours(1))).containsExactly(State.DOWN);
        watched.rig.send(Frame.builder("cam", 4, "h264", 0, 0).data(new byte[0]));
        assertThat(statesAfter(watched, Duration.ofDays(7))).isEmpty();
    }

    static Stream<Checks> unwatched() {
        return Stream.of(
                Checks.DEFAULT.withWarning(FindingCode.STREAM_SILENT, WarningAction.OFF),
                Checks.DEFAULT.withByStream(
                        new StreamChecks(List.of(), List.of(new StreamChecks.Silence("c*", null)))));
    }

    @ParameterizedTest
    @MethodSource("unwatched")
    void turningSilenceOffRetiresACameraThatIsDown(Checks checks) throws IOException {
        WatchedRig first = new WatchedRig(PLAIN);
        send(first.rig, 0, 3, 100);
        assertThat(statesAfter(first, Duration.ofHours(1))).containsExactly(State.DOWN);
        WatchedRig watched = first.restored(PLAIN.withChecks(checks));
        assertThat(statesAfter(watched, Duration.ofHours(1))).containsExactly(State.OK);
        assertThat(statesAfter(watched, Duration.ofDays(7))).isEmpty();
    }

    private static List<State> statesAfter(WatchedRig watched, Duration pause) {
        watched.rig.nowMillis += pause.toMillis();
        watched.rig.caughtUp(0);
        return watched.streams().stream().map(StreamStatus::state).toList();
    }

    @Test
    void aSlowCamerasWarningIsItsReasonBetweenItsFrames() {
        WatchedRig watched = new WatchedRig(PLAIN);
        send(watched.rig, 0, 1, 30_000);
        send(watched.rig, 2, 3, 30_000);
        watched.streams();
        StreamStatus between = watched.streams().get(0);

        assertThat(between.state()).isEqualTo(State.WARNING);
        assertThat(between.lastReason().code()).isEqualTo("SEQUENCE_GAP");
    }

    @Test
    void aStreamIsFailingWhileItsChosenFramesAreRejected() {
        WatchedRig watched =
                new WatchedRig(ConverterSettings.of(small("some").every(10).build()));
        List<State> states = new ArrayList<>();
        for (int sequence = 0; sequence < 15; sequence++) {
            watched.rig.send(Frame.builder("cam", sequence, "jpeg", 0, 0).data(jpeg(sequence >= 10)));
            if (sequence % 5 == 4) {
                states.add(watched.streams().get(0).state());
            }
        }

        assertThat(states.subList(0, 2)).containsOnly(State.FAILING);
        assertThat(states.get(2)).isIn(State.OK, State.WARNING);
    }
}
