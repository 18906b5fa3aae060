package io.tensorfeed.cli.tail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class MomentConverterTest {
    private final MomentConverter converter = new MomentConverter(ZonedDateTime.parse("2026-03-02T10:00+01:00"));

    @ParameterizedTest
    @CsvSource({
        "10m, 2026-03-02T08:50:00Z",
        "9:30, 2026-03-02T08:30:00Z",
        "23:15:10, 2026-03-01T22:15:10Z",
        "2026-03-01, 2026-02-28T23:00:00Z",
        "2026-03-01 14:30, 2026-03-01T13:30:00Z",
        "2026-03-01T14:30Z, 2026-03-01T14:30:00Z",
        "2026-03-01T14:30:00-05:00, 2026-03-01T19:30:00Z"
    })
    void aMomentIsLocalUnlessItNamesAZone(String typed, Instant moment) {
        assertThat(converter.convert(typed)).isEqualTo(moment);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "yesterday", "25:00", "2026-13-01", "2027-01-01"})
    void anythingElseIsRefusedByName(String typed) {
        assertThatThrownBy(() -> converter.convert(typed))
                .isInstanceOf(TypeConversionException.class)
                .hasMessageStartingWith('"' + typed + '"');
    }
}
