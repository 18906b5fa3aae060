package io.tensorfeed.job.config;

import static io.tensorfeed.job.config.Configs.RECIPES;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.settings.AgeClock;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.OffsetRange;
import io.tensorfeed.settings.WarningAction;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksSectionTest {
    @Test
    void everyKeyIsReadAsPeopleSpellIt() throws ConfigException {
        assertThat(checks("""
                        warnings: {PITCH_SUSPECT: reject, frozen: Off, sequence-gap: error, Blank: false, NO_RECIPE: warn}
                        audit: 1_000
                        silence: 1.5 min
                        maxage: 500ms
                        maxAgeClock: Camera
                        topics: {frames: [north, south-2]}
                        quarantine: ["north:3:1234", south-2:0:5000000000-5000000007]
                        """))
                .isEqualTo(new Checks(
                        Map.of(
                                FindingCode.PITCH_SUSPECT, WarningAction.REJECT,
                                FindingCode.FROZEN, WarningAction.OFF,
                                FindingCode.SEQUENCE_GAP, WarningAction.REJECT,
                                FindingCode.BLANK, WarningAction.OFF,
                                FindingCode.NO_RECIPE, WarningAction.WARN),
                        1000,
                        Duration.ofSeconds(90),
                        Duration.ofMillis(500),
                        AgeClock.CAMERA,
                        List.of(
                                new OffsetRange("north", 3, 1234, 1234),
                                new OffsetRange("south-2", 0, 5_000_000_000L, 5_000_000_007L))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "warnings:",
                "audit: 0",
                "audit: off",
                "silence: none",
                "maxAge: false",
                "quarantine: []",
                "quarantine:"
            })
    void theseAskForNothing(String line) throws ConfigException {
        assertThat(checks(line)).isEqualTo(Checks.DEFAULT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"frames:3:7-9", "[' frames : 3 : 7 - 9 ']", "\n  - frames:3:7–9"})
    void aQuarantineEntryNeedsNoListOrQuotes(String value) throws ConfigException {
        assertThat(checks("quarantine: " + value).quarantine()).containsExactly(new OffsetRange("frames", 3, 7, 9));
    }

    @Test
    void silenceIsNotWatchedWhenItsWarningIsOff() throws ConfigException {
        assertThat(checks("silence: 5s\nwarnings: {STREAM_SILENT: off}").silence("cam"))
                .isNull();
    }

    @Test
    void theLongestGlobThatMatchesDecides() throws ConfigException {
        Checks checks = checks("""
            silence: {"*": 1min, "dock-*": 10s, dock-7: off}
            warnings: {BLANK: reject, FROZEN: {"*": reject, "screen-?": off}, STREAM_SILENT: {dock-9: off}}
            """);
        assertThat(Stream.of("gate", "dock-1", "dock-7", "dock-9").map(checks::silence))
                .containsExactly(Duration.ofMinutes(1), Duration.ofSeconds(10), null, null);
        assertThat(checks.action(FindingCode.FROZEN, "screen-1")).isEqualTo(WarningAction.OFF);
        assertThat(checks.action(FindingCode.FROZEN, "gate")).isEqualTo(WarningAction.REJECT);
        assertThat(checks.action(FindingCode.BLANK, "screen-1")).isEqualTo(WarningAction.REJECT);
        assertThat(checks.action(FindingCode.DARK, "gate")).isEqualTo(WarningAction.WARN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            warnings: {FROZN: off}                 | did you mean FROZEN?
            warnings: {FROZEN: rejct}              | did you mean reject?
            warnings: {FROZEN: off, frozen: warn}  | duplicate key
            warnings: {TOO_LARGE: off}             | is an error
            warnings: {STREAM_SILENT: reject}      | no frame to reject
            warnings: {DARK: {a: reject}}          | no frame to reject
            warnings: {"cam-*": {DARK: off}}       | name the warning first
            silence: {"cam-*": 10ms}               | from 1s
            audit: -1                              | audit must be from 0
            audit: true                            | not a number
            silence: 30                            | with a unit
            silence: 10ms                          | from 1s
            maxAge: 0s                             | from 1ms
            maxAgeClock: brokr                     | did you mean broker?
            quarantine: [1234]                     | topic:partition:offset
            quarantine: [frames: 3]                | topic:partition:offset
            quarantine: frames:3:99999999999999999999 | topic:partition:offset
            quarantine: frames:3:9-7               | ends before it begins
            quarantine: frame:3:7                  | did you mean frames?
            """)
    void aMistakeIsRefusedWithItsLineAndItsCure(String line, String advice) {
        assertThat(Configs.refusal(RECIPES + line)).contains(":2: " + line.substring(0, line.indexOf(':')), advice);
    }

    private static Checks checks(String yaml) throws ConfigException {
        return Configs.parse(RECIPES + yaml).checks();
    }
}
