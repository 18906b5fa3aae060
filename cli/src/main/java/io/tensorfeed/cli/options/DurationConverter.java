package io.tensorfeed.cli.options;

import io.tensorfeed.text.BadValueException;
import io.tensorfeed.text.Scalars;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time as the configuration file does. */
public final class DurationConverter implements ITypeConverter<Duration> {
    private static final Duration LONGEST = Duration.ofDays(365);

    @Override
    public Duration convert(String text) {
        try {
            Duration time = Scalars.duration(text);
            if (time.toMillis() < 1 || time.compareTo(LONGEST) > 0) {
                throw new TypeConversionException("it must be from 1ms to a year");
            }
            return time;
        } catch (BadValueException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
