package io.tensorfeed.cli.tail;

import io.tensorfeed.schemas.Text;
import io.tensorfeed.text.BadValueException;
import io.tensorfeed.text.Scalars;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a moment in the past: how long ago it was, a time of day, or a date with or without a time and a zone. */
final class MomentConverter implements ITypeConverter<Instant> {
    private final ZonedDateTime now;

    MomentConverter() {
        this(ZonedDateTime.now(ZoneId.systemDefault()));
    }

    MomentConverter(ZonedDateTime now) {
        this.now = now;
    }

    @Override
    public Instant convert(String typed) {
        try {
            Instant moment = parse(typed.strip()).toInstant();
            if (moment.isAfter(now.toInstant())) {
                throw new TypeConversionException(Text.quote(typed) + " is in the future");
            }
            return moment;
        } catch (DateTimeException | BadValueException e) {
            throw new TypeConversionException(Text.quote(typed) + " is not like 10m, 14:30 or 2026-03-01T14:30Z");
        }
    }

    private ZonedDateTime parse(String text) throws BadValueException {
        if (text.matches("\\d\\d?:.*")) {
            ZonedDateTime today = now.with(LocalTime.parse(text.indexOf(':') == 1 ? "0" + text : text));
            return today.isAfter(now) ? today.minusDays(1) : today;
        } else if (text.matches("\\d{4}-\\d\\d-\\d\\d")) {
            return LocalDate.parse(text).atStartOfDay(now.getZone());
        } else if (text.matches("\\d{4}-.*")) {
            return ZonedDateTime.parse(text.replace(' ', 'T'), DateTimeFormatter.ISO_DATE_TIME.withZone(now.getZone()));
        }
        return now.minus(Scalars.duration(text));
    }
}
