package io.tensorfeed.convert;

import static io.tensorfeed.convert.Rig.gray;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.settings.AgeClock;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.OffsetRange;
import io.tensorfeed.settings.WarningAction;
import io.tensorfeed.testing.PlantedEngine;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PolicyTest {
    private static final Duration TWO_SECONDS = Duration.ofSeconds(2);

    private final PlantedEngine engine = new PlantedEngine();

    @Test
    void aWarningThatRejectsComesFirstAsAnErrorAndOneThatIsOffIsGone() {
        Rig rig = rig(Checks.DEFAULT
                .withWarning(FindingCode.KEY_MISMATCH, WarningAction.REJECT)
                .withWarning(FindingCode.BLANK, WarningAction.OFF));
        assertThat(rig.send(gray("a", 0).data(new byte[32])).tensors().get(0).warnings())
                .isEmpty();

        FrameResult result = rig.submit(new FrameInput.Parsed(gray("a", 2).build(), rig.envelope("other")));

        assertThat(result.event().status()).isEqualTo(FrameEvent.REJECTED);
        assertThat(result.event().findings())
                .extracting(Finding::code, Finding::severity)
                .containsExactly(tuple("KEY_MISMATCH", "error"), tuple("SEQUENCE_GAP", "warning"));
        assertThat(result.tensors()).isEmpty();
        assertThat(engine.offered()).isOne();
        assertThat(rig.codes(gray("a", 3))).isEmpty();
    }

    @Test
    void quarantinedOffsetsNeverReachTheEngineAndLeaveNoGap() {
        Rig rig = rig(Checks.DEFAULT.withQuarantine(List.of(
                new OffsetRange("frames", 0, 1, 2),
                new OffsetRange("frames", 1, 0, 9),
                new OffsetRange("others", 0, 0, 9))));
        for (int sequence = 0; sequence < 4; sequence++) {
            rig.send(gray("a", sequence));
        }

        assertThat(rig.results)
                .extracting(Rig::codes)
                .containsExactly(List.of(), List.of("QUARANTINED"), List.of("QUARANTINED"), List.of());
        assertThat(rig.results.get(2).event().findings().get(0).message()).contains("offset 2", "frames:0:1-2");
        assertThat(engine.offered()).isEqualTo(2);
    }

    @Test
    void aFramePastTheAgeIsDroppedBeforeTheEngineAndLeavesNoGap() {
        Rig rig = rig(Checks.DEFAULT.withMaxAge(TWO_SECONDS, AgeClock.BROKER));
        Envelope inTime = rig.envelope("a");
        Envelope late = rig.envelope("a");
        rig.nowMillis += 2000;
        assertThat(Rig.codes(rig.submit(new FrameInput.Parsed(gray("a", 0).build(), inTime))))
                .isEmpty();
        rig.nowMillis += 1;

        FrameEvent event =
                rig.submit(new FrameInput.Parsed(gray("a", 1).build(), late)).event();

        assertThat(event.status()).isEqualTo(FrameEvent.DROPPED);
        assertThat(event.findings())
                .extracting(Finding::code, Finding::expected, Finding::actual)
                .containsExactly(tuple("TOO_OLD", 2000L, 2001L));
        assertThat(engine.offered()).isOne();
        assertThat(rig.codes(gray("a", 2).captureTimeMicros(0L))).isEmpty();
    }

    @Test
    void theCamerasClockCountsOnlyIfItIsChosenAndAFrameWithNoTimeIsKept() {
        Rig rig = rig(Checks.DEFAULT.withMaxAge(TWO_SECONDS, AgeClock.CAMERA));

        assertThat(rig.codes(gray("a", 0).captureTimeMicros(Long.MIN_VALUE))).containsExactly("TOO_OLD");
        assertThat(rig.codes(gray("a", 1).captureTimeMicros(Long.MAX_VALUE))).isEmpty();
        assertThat(rig.codes(gray("a", 2).captureTimeMicros(0L).rotation(45))).containsExactly("BAD_METADATA");
        assertThat(Rig.codes(rig.submit(FrameInput.of(gray("b", 0).build())))).isEmpty();
        Envelope written = rig.envelope("a");
        rig.nowMillis += 2001;
        assertThat(Rig.codes(rig.submit(new FrameInput.Parsed(gray("a", 3).build(), written))))
                .containsExactly("TOO_OLD");
    }

    private Rig rig(Checks checks) {
        return new Rig(checks, engine);
    }
}
