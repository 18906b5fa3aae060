package io.tensorfeed.convert;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.FaultyCamera.Condition;
import io.tensorfeed.health.Look;
import io.tensorfeed.health.PictureJudge;
import io.tensorfeed.health.Verdict;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.StreamChecks;
import io.tensorfeed.settings.WarningAction;
import io.tensorfeed.testing.TestClip;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Faults that last for a span: each has one start and one end. */
class HealthTest {
    private static final ConverterSettings PLAIN =
            ConverterSettings.of(Rig.BOXED).withBackend(Backend.CPU);
    private static final int WIDTH = 320;
    private static final int HEIGHT = 96;

    private final FaultyCamera camera = new FaultyCamera(
            WIDTH, HEIGHT, IntStream.range(0, 7).mapToObj(HealthTest::tiles).toList());

    private WatchedRig watched = new WatchedRig(PLAIN);
    private long sequence;

    private static byte[] tiles(int seed) {
        byte[] levels = Rig.noise(seed, WIDTH);
        byte[] picture = new byte[WIDTH * HEIGHT];
        for (int at = 0; at < picture.length; at++) {
            picture[at] = levels[at / WIDTH / 13 * 25 + at % WIDTH / 13];
        }
        return picture;
    }

    private void restore(Checks checks) throws IOException {
        watched = watched.restored(PLAIN.withChecks(checks));
    }

    private void film(Condition condition, int looks) {
        for (int look = 0; look < looks; look++) {
            watched.rig.nowMillis += 5000;
            watched.rig.send(
                    Frame.builder("cam", sequence++, "gray8", WIDTH, HEIGHT).data(camera.next(condition, sequence)));
        }
    }

    private void send(int seconds, LongSupplier gapMillis) {
        for (long end = watched.rig.nowMillis + seconds * 1000L; watched.rig.nowMillis < end; ) {
            watched.rig.nowMillis += gapMillis.getAsLong();
            watched.rig.send(Rig.gray("cam", sequence++));
        }
    }

    @ParameterizedTest
    @EnumSource(Condition.class)
    void aFaultStartsOnceAndEndsOnceAcrossRestoresAndAHealthyCameraIsQuiet(Condition condition) throws IOException {
        film(Condition.HEALTHY, 3);
        film(condition, 6);
        List<String> start = condition.fault == null ? List.of() : List.of(condition.fault.name());
        assertThat(watched.news()).isEqualTo(start);
        restore(Checks.DEFAULT);
        film(condition, 6);
        assertThat(watched.streams().get(0).faults())
                .extracting(StreamStatus.Reason::code)
                .isEqualTo(start);
        restore(Checks.DEFAULT);
        film(Condition.HEALTHY, 4);
        assertThat(watched.news())
                .isEqualTo(start.stream()
                        .flatMap(code -> Stream.of(code, "-" + code))
                        .toList());
        assertThat(watched.rig.results.stream()
                        .map(FrameResult::event)
                        .filter(event -> event.kind().equals(FrameEvent.KIND_FRAME)))
                .hasSize(19)
                .allMatch(event -> event.findings().isEmpty());
    }

    @Test
    void aFaultThatEndedInOneSlotDoesNotComeBackWithAnothersOlderCopy() throws IOException {
        film(Condition.DARK, 3);
        for (int reader = 0; reader < 3; reader++) {
            WatchedRig before = watched;
            restore(Checks.DEFAULT);
            film(reader == 1 ? Condition.HEALTHY : Condition.DARK, reader == 2 ? 1 : 4);
            List<byte[]> saved = new ArrayList<>(watched.rig.converter.saveStreams(reader, 3));
            saved.addAll(before.rig.converter.saveStreams((reader + 1) % 3, 3));
            watched = watched.restored(PLAIN, saved);
        }
        film(Condition.HEALTHY, 4);
        assertThat(watched.news()).containsExactly("DARK", "-DARK");
    }

    @Test
    void aMomentOfDarknessIsNoFault() {
        for (int round = 0; round < 4; round++) {
            film(Condition.DARK, 2);
            film(Condition.HEALTHY, 1);
        }
        assertThat(watched.news()).isEmpty();
    }

    @Test
    void aFaultEndsWhenItsWarningIsTurnedOffForTheStream() throws IOException {
        restore(off("other-*"));
        film(Condition.DARK, 3);
        restore(off("ca?"));
        film(Condition.DARK, 8);
        assertThat(watched.news()).containsExactly("DARK", "-DARK");
    }

    private static Checks off(String glob) {
        return Checks.DEFAULT.withByStream(new StreamChecks(
                List.of(new StreamChecks.Warning(glob, FindingCode.DARK, WarningAction.OFF)), List.of()));
    }

    @Test
    void aStillVideoIsNotFrozenWhileNoEntryPointRenewsIt() {
        byte[] rgb = new byte[3 * WIDTH * HEIGHT];
        byte[] gray = tiles(1);
        IntStream.range(0, rgb.length).forEach(at -> rgb[at] = gray[at / 3]);
        Look look = new Look(WIDTH, HEIGHT, ByteSlice.of(rgb));
        PictureJudge judge = new PictureJudge();
        List<Verdict> verdicts = new ArrayList<>();
        IntStream.range(0, 20).forEach(index -> verdicts.addAll(judge.judge(look, true)));
        assertThat(verdicts).allMatch(verdict -> verdict.finding() == null);
        for (int index = 0; index < 4; index++) {
            judge.passEntryPoint();
            verdicts.addAll(judge.judge(look, true));
        }
        assertThat(verdicts)
                .filteredOn(verdict -> verdict.finding() != null)
                .extracting(Verdict::fault)
                .containsExactly(FindingCode.FROZEN_SCENE);
    }

    @ParameterizedTest
    @CsvSource({"*, 1, 3", "*, 1000, 2", "other, 1, 0"})
    void videoIsLookedAtIfItIsDecoded(String streams, int every, int looks) {
        watched = new WatchedRig(ConverterSettings.of(Recipe.builder("small")
                .size(8, 8)
                .streams(List.of(streams))
                .every(every)
                .build()));
        TestClip clip = TestClip.named("b-frames.h264");
        try (Converter converter = watched.rig.converter) {
            for (int index = 0; index < 70; index++) {
                watched.rig.nowMillis += 200;
                converter.submit(new FrameInput.Parsed(clip.frame("cam", index).build(), watched.rig.envelope("cam")));
                converter.settle();
            }
            converter.drain();
        }
        assertThat(watched.rig.results)
                .hasSize(70)
                .allMatch(result -> result.event().status().equals(FrameEvent.ACCEPTED));
        assertThat(watched.previews).hasSizeBetween(looks, looks * 3 / 2);
    }

    @Test
    void aRateFarBelowTheUsualIsAFaultAndAnOutageOrABurstIsNot() throws IOException {
        Random jitter = new Random(1);
        send(120, () -> (long) (-200 * Math.log(jitter.nextDouble())));
        send(1, () -> 40_000);
        send(10, () -> 20);
        send(40, () -> 200);
        send(40, () -> 400);
        assertThat(watched.news()).isEmpty();
        restore(Checks.DEFAULT);
        send(35, () -> 2000);
        assertThat(watched.news()).containsExactly("RATE_LOW");
        restore(Checks.DEFAULT);
        send(600, () -> 2000);
        send(25, () -> 200);
        assertThat(watched.news()).containsExactly("RATE_LOW", "-RATE_LOW");
    }

    @Test
    void aStreamThatSendsInBurstsHasNoUsualRate() {
        for (int burst = 0; burst < 6; burst++) {
            send(20, () -> 200);
            send(40, () -> 2000);
        }
        assertThat(watched.news()).isEmpty();
    }

    @Test
    void silenceHasItsTimeAndEndsBeforeTheNextFramesEvent() throws IOException {
        Checks checks = Checks.DEFAULT.withByStream(
                new StreamChecks(List.of(), List.of(new StreamChecks.Silence("c*", Duration.ofSeconds(2)))));
        restore(checks);
        watched.rig.send(Rig.gray("other", 0));
        send(1, () -> 1000);
        watched.rig.nowMillis += 2000;
        assertThat(watched.rig.caughtUp(0)).containsExactly("cam");
        assertThat(watched.rig.results.get(2).event().captureTimeMicros()).isEqualTo(watched.rig.nowMillis * 1000);
        restore(checks);
        watched.rig.nowMillis += 2000;
        watched.rig.caughtUp(0);
        send(2, () -> 1000);
        assertThat(watched.news()).containsExactly("STREAM_SILENT", "-STREAM_SILENT");
        assertThat(Rig.codes(watched.rig.results.get(3))).containsExactly("STREAM_RECOVERED");
    }

    @Test
    void aStreamThatIsGoneForAWeekIsForgottenWithItsFaultsAndComesBackClean() throws IOException {
        film(Condition.DARK, 3);
        long last = watched.rig.nowMillis;
        watched.rig.nowMillis += Duration.ofDays(7).toMillis() - 1;
        watched.rig.caughtUp(0);
        restore(Checks.DEFAULT);
        watched.rig.caughtUp(0);
        assertThat(watched.streams().get(0).lastFrameMillis()).isEqualTo(last);
        watched.rig.nowMillis++;
        assertThat(watched.rig.converter.saveStreams(0, 1))
                .as("a keeper's copy")
                .isEmpty();
        watched.rig.caughtUp(0);
        assertThat(watched.streams()).isEmpty();
        assertThat(watched.news()).containsExactly("DARK", "-DARK");
        assertThat(watched.rig.codes(Rig.gray("cam", 500))).isEmpty();
    }

    @Test
    void streamsExpireWhereNoSourceSaysThatItHasCaughtUp() {
        Rig rig = new Rig(Checks.DEFAULT);
        rig.send(Rig.gray("old", 0));
        rig.nowMillis += Duration.ofDays(7).toMillis();
        rig.send(Rig.gray("new", 0));
        assertThat(rig.codes(Rig.gray("old", 9))).isEmpty();
    }

    @Test
    void aLowerGenerationIsTakenUpOnceTheHigherHasBeenQuietForAHundredFrames() throws IOException {
        watched.rig.send(Rig.gray("cam", 0).generation(Long.MAX_VALUE).rotation(45));
        send(60, () -> 1000);
        watched.rig.send(Rig.gray("cam", 1).generation(Long.MAX_VALUE));
        send(60, () -> 1000);
        restore(Checks.DEFAULT);
        send(39, () -> 1000);
        assertThat(watched.rig.codes(Rig.gray("cam", 200))).containsExactly("STALE_GENERATION");
        assertThat(watched.rig.codes(Rig.gray("cam", 201))).isEmpty();
        assertThat(watched.rig.codes(Rig.gray("cam", 203))).containsExactly("SEQUENCE_GAP");
    }
}
