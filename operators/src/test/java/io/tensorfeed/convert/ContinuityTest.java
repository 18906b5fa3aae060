package io.tensorfeed.convert;

import static io.tensorfeed.convert.Rig.gray;
import static io.tensorfeed.convert.Rig.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.WarningAction;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContinuityTest {
    private static final Checks WATCHFUL = Checks.DEFAULT.withSilence(Duration.ofSeconds(10));

    private final Rig rig = new Rig(WATCHFUL);

    @Test
    void countingGoesOnFromTheNumberReceived() {
        for (long sequence : new long[] {5, 6, 9, 10, 10, 3, 4}) {
            rig.send(gray("a", sequence).data(noise(rig.offset, 32)));
            rig.send(gray("b", rig.offset / 2));
        }

        assertThat(rig.results)
                .flatExtracting(result -> result.event().findings())
                .extracting(Finding::code, Finding::expected, Finding::actual)
                .containsExactly(
                        tuple("SEQUENCE_GAP", 7L, 9L),
                        tuple("SEQUENCE_REPEAT", 11L, 10L),
                        tuple("SEQUENCE_REPEAT", 11L, 3L));
    }

    @Test
    void theEndsOfALongDoNotWrapAround() {
        rig.send(gray("a", Long.MIN_VALUE));

        assertThat(rig.codes(gray("a", Long.MAX_VALUE))).containsExactly("SEQUENCE_GAP");
        assertThat(rig.codes(gray("a", Long.MIN_VALUE))).containsExactly("SEQUENCE_REPEAT");
    }

    @Test
    void aNewGenerationStartsAfreshAndAStaleOneChangesNothing() {
        rig.send(gray("a", 40).generation(1));

        assertThat(rig.codes(turned(0).generation(2))).isEmpty();
        assertThat(rig.codes(gray("a", 41).generation(1).data(noise(1, 32)))).containsExactly("STALE_GENERATION");
        assertThat(rig.codes(turned(1).generation(2))).isEmpty();
    }

    @Test
    void aLayoutChangesOnlyWhenItsPixelsMove() {
        rig.send(gray("a", 0));

        assertThat(rig.codes(Frame.builder("a", 1, "Mono8", 8, 4)
                        .planes(new Plane(0, 8, 1, 32L))
                        .data(noise(1, 32))))
                .isEmpty();
        assertThat(rig.send(gray("a", 2).planes(new Plane(24, -8))).event().findings())
                .singleElement()
                .extracting(Finding::message)
                .asString()
                .contains("from gray8 8x4 (offset 0, pitch 8) to gray8 8x4 (offset 24, pitch -8)");
        assertThat(rig.codes(turned(3))).containsExactly("LAYOUT_CHANGED");
        assertThat(rig.codes(turned(4))).isEmpty();
    }

    @Test
    void everyFrameWithTheLastOnesPixelsIsFrozen() {
        rig.send(gray("a", 0));

        assertThat(rig.codes(gray("b", 0))).isEmpty();
        assertThat(rig.codes(gray("a", 1).data(noise(0, 32)))).containsExactly("FROZEN");
        assertThat(rig.send(gray("a", 2).data(noise(0, 32))).tensors().get(0).warnings())
                .containsExactly("FROZEN");
        assertThat(rig.codes(gray("a", 3))).isEmpty();
    }

    @Test
    void oneChangedPixelOfALargeFrameIsNotFrozen() {
        byte[] data = noise(0, 320 * 240);
        rig.send(Frame.builder("a", 0, "gray8", 320, 240).data(data.clone()));
        data[321]++;

        assertThat(rig.codes(Frame.builder("a", 1, "gray8", 320, 240).data(data)))
                .isEmpty();
        assertThat(rig.codes(Frame.builder("a", 2, "gray8", 320, 240).data(data)))
                .containsExactly("FROZEN");
    }

    @Test
    void anAssumedMatrixWarnsOnceAGenerationButRejectsEveryFrame() {
        assertThat(rig.codes(yuv(0, 718))).isEmpty();
        assertThat(rig.codes(yuv(1, 720).generation(1).colorMatrix("bt601"))).isEmpty();
        assertThat(rig.codes(yuv(2, 720).generation(1))).containsExactly("COLOR_ASSUMED");
        assertThat(rig.codes(yuv(3, 720).generation(1))).isEmpty();
        assertThat(rig.codes(yuv(4, 720).generation(2))).containsExactly("COLOR_ASSUMED");

        Rig strict = new Rig(Checks.DEFAULT.withWarning(FindingCode.COLOR_ASSUMED, WarningAction.REJECT));
        strict.send(yuv(0, 720));
        assertThat(strict.send(yuv(1, 720)).event().status()).isEqualTo(FrameEvent.REJECTED);
    }

    @Test
    void aRejectedFrameLeavesNoGapAndHidesNone() {
        rig.send(gray("a", 0));

        assertThat(rig.codes(turned(1).rotation(45))).containsExactly("BAD_METADATA");
        assertThat(rig.codes(gray("a", 2))).isEmpty();
        assertThat(rig.codes(gray("a", 5).rotation(45))).containsExactly("BAD_METADATA", "SEQUENCE_GAP");
    }

    @Test
    void anUnreadableRecordExcusesOneNumberOfTheStreamThatItsKeyNames() {
        rig.send(gray("a", 0));
        rig.send(gray("b", 0));
        rig.refuse(rig.envelope("a"), null);

        assertThat(rig.codes(gray("a", 2))).isEmpty();
        assertThat(rig.codes(gray("b", 2))).containsExactly("SEQUENCE_GAP");
        rig.refuse(rig.envelope("a"), null);
        assertThat(rig.codes(gray("a", 5))).containsExactly("SEQUENCE_GAP");
        assertThat(rig.codes(gray("a", 7))).containsExactly("SEQUENCE_GAP");
    }

    @Test
    void outsideKafkaAnUnreadableRecordMayBeAnyStreams() {
        rig.submit(FrameInput.of(gray("a", 0).build()));
        rig.refuse(Envelope.NONE, null);

        assertThat(Rig.codes(rig.submit(FrameInput.of(gray("a", 2).build())))).isEmpty();
    }

    @Test
    void aFrameThatIsGivenUpOnKeepsItsIdentityAndExcusesOnlyItself() {
        rig.send(gray("a", 0));
        Frame head = gray("a", 1).attributes(Map.of("site", "north")).build();

        assertThat(rig.refuse(rig.envelope("a"), head).event())
                .extracting(FrameEvent::streamId, FrameEvent::sequence, FrameEvent::attributes)
                .containsExactly("a", 1L, Map.of("site", "north"));
        assertThat(rig.codes(gray("a", 2))).isEmpty();
        assertThat(Rig.codes(rig.refuse(rig.envelope("a"), head))).containsExactly("UNREADABLE_RECORD");
        assertThat(rig.codes(gray("a", 4))).containsExactly("SEQUENCE_GAP");
    }

    @Test
    void aFrameThatLostItsFirstSegmentExcusesANumberOnlyIfNoLaterFrameHasCome() {
        rig.send(gray("a", 0));
        rig.giveUp(rig.envelope("a"), null);
        assertThat(rig.codes(gray("a", 2))).isEmpty();

        Envelope third = rig.envelope("a");
        assertThat(rig.codes(gray("a", 4))).containsExactly("SEQUENCE_GAP");
        rig.giveUp(third, null);
        assertThat(rig.codes(gray("a", 6))).containsExactly("SEQUENCE_GAP");
    }

    @Test
    void aCameraThatDiesInMidFrameIsReportedOnceThoughItsFrameIsGivenUpLater() {
        for (Frame head : new Frame[] {gray("a", 1).build(), null}) {
            Rig dying = new Rig(WATCHFUL);
            dying.send(gray("a", 0));
            Envelope last = dying.envelope("a");
            dying.nowMillis += 10_000;
            assertThat(dying.caughtUp(0)).containsExactly("a");

            dying.giveUp(last, head);
            dying.nowMillis += 10_000;
            assertThat(dying.caughtUp(0)).isEmpty();
        }
    }

    @Test
    void aSilentStreamIsReportedOnceUntilItIsHeardAgain() {
        rig.send(gray("dead", 7).generation(2));
        rig.nowMillis += 9_999;
        rig.send(gray("alive", 0));
        assertThat(rig.caughtUp(0)).isEmpty();

        rig.nowMillis += 1;
        assertThat(rig.caughtUp(0)).containsExactly("dead");
        FrameResult news = rig.results.get(2);
        assertThat(Rig.codes(news)).containsExactly("STREAM_SILENT");
        assertThat(news.event())
                .extracting(FrameEvent::kind, FrameEvent::sequence, FrameEvent::generation, FrameEvent::source)
                .containsExactly("stream", 7L, 2L, null);
        assertThat(rig.caughtUp(0)).isEmpty();

        rig.send(gray("dead", 8).generation(2).rotation(45));
        rig.nowMillis += 10_000;
        assertThat(rig.caughtUp(0)).containsExactlyInAnyOrder("dead", "alive");
    }

    @Test
    void timeAloneIsNoSilenceNorIsAnOutageOrAnotherPartitionsNews() {
        rig.send(gray("a", 0));
        rig.nowMillis += 60_000;
        rig.send(gray("b", 0));
        rig.converter.poll();
        assertThat(rig.results).hasSize(2);

        assertThat(rig.caughtUp(rig.nowMillis - 9_999)).isEmpty();
        rig.partition = 1;
        assertThat(rig.caughtUp(0)).isEmpty();
    }

    @Test
    void silenceIsOffUnlessItHasATime() {
        for (Checks checks :
                new Checks[] {Checks.DEFAULT, WATCHFUL.withWarning(FindingCode.STREAM_SILENT, WarningAction.OFF)}) {
            Rig quiet = new Rig(checks);
            quiet.send(gray("a", 0));
            quiet.nowMillis += 60_000;

            assertThat(quiet.caughtUp(0)).isEmpty();
        }
    }

    private static Frame.Builder turned(long sequence) {
        return Frame.builder("a", sequence, "gray8", 4, 8).data(noise(sequence, 32));
    }

    private static Frame.Builder yuv(long sequence, int rows) {
        return Frame.builder("a", sequence, "nv12", 8, rows).data(noise(sequence, 12 * rows));
    }

    @Test
    void aFrameThatComesLateOrTwiceLeavesNoGapBehindIt() {
        Rig rig = new Rig(Checks.DEFAULT);

        assertThat(Stream.of(100, 50, 101).map(sequence -> rig.codes(gray("a", sequence))))
                .containsExactly(List.of(), List.of("SEQUENCE_REPEAT"), List.of());
        assertThat(Stream.of(0, 1, 3, 2, 4).map(sequence -> rig.codes(gray("b", sequence))))
                .containsExactly(List.of(), List.of(), List.of("SEQUENCE_GAP"), List.of("SEQUENCE_REPEAT"), List.of());
    }

    @ParameterizedTest
    @ValueSource(strings = {"100 50 100 101", "0 1 2 3 1 3 4", "0 1 2 3 4 5 1 3 6", "0 1 2 3 4 5 1 2 5 6"})
    void numbersThatComeAgainLeaveNoGapBetweenThem(String sequences) {
        assertThat(Stream.of(sequences.split(" "))
                        .flatMap(sequence -> rig.codes(gray("a", Long.parseLong(sequence))).stream()))
                .containsExactly("SEQUENCE_REPEAT");
    }

    @Test
    void aCounterThatStartsAgainHasItsGapsFoundAlsoAcrossARestart() throws IOException {
        Stream.of(100, 0, 1).forEach(sequence -> rig.send(gray("a", sequence)));
        Rig restored = new Rig(WATCHFUL);
        restored.converter.restoreStreams(rig.converter.saveStreams(0, 1));
        assertThat(Stream.of(4, 6, 7).map(sequence -> restored.codes(gray("a", sequence))))
                .containsExactly(List.of("SEQUENCE_GAP"), List.of("SEQUENCE_GAP"), List.of());
    }
}
