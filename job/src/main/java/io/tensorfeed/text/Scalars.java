package io.tensorfeed.text;

import io.tensorfeed.schemas.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers, flags and quantities from text, so that quoting one changes nothing. Nothing is rounded to fit. */
public final class Scalars {
    private static final int MAX_LENGTH = 100;
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d[\\d_]*\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?");
    private static final Pattern HEXADECIMAL = Pattern.compile("0[xX](\\p{XDigit}+)");
    private static final Pattern QUANTITY = Pattern.compile("(.*[\\d.])\\h*([a-zA-Z]*)");

    private Scalars() {}

    public static double number(String text) throws BadValueException {
        return decimal(text).doubleValue();
    }

    public static int integer(String text) throws BadValueException {
        return (int) whole(decimal(text), text, Integer.SIZE);
    }

    public static long longInteger(String text) throws BadValueException {
        return whole(decimal(text), text, Long.SIZE);
    }

    public static boolean flag(String text) throws BadValueException {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "y", "on", "1" -> true;
            case "false", "no", "n", "off", "0" -> false;
            default -> throw new BadValueException(Text.quote(text) + " is neither true nor false");
        };
    }

    /** Bytes. A lone {@code k}, {@code m} or {@code g} is a power of two, as it is to Java and Flink. */
    public static int size(String text) throws BadValueException {
        long bytes = largeSize(text);
        if (bytes > Integer.MAX_VALUE) {
            throw new BadValueException(Text.quote(text) + " is too large; this size must be under 2GiB");
        }
        return (int) bytes;
    }

    public static long largeSize(String text) throws BadValueException {
        String wanted = " is not a size such as 65536, 512KiB or 64MiB";
        Matcher quantity = quantity(text, wanted);
        long unit =
                switch (quantity.group(2).toLowerCase(Locale.ROOT)) {
                    case "", "b", "byte", "bytes" -> 1;
                    case "k", "ki", "kib" -> 1 << 10;
                    case "m", "mi", "mib" -> 1 << 20;
                    case "g", "gi", "gib" -> 1 << 30;
                    case "kb" -> 1_000;
                    case "mb" -> 1_000_000;
                    case "gb" -> 1_000_000_000;
                    default -> throw new BadValueException(Text.quote(text) + wanted);
                };
        return whole(decimal(quantity.group(1)).multiply(BigDecimal.valueOf(unit)), text, Long.SIZE);
    }

    /** A bare number is refused: Flink would take it for milliseconds, and most people mean seconds. */
    public static Duration duration(String text) throws BadValueException {
        String wanted = " is not a time with a unit, such as 500ms, 10s or 2min";
        Matcher quantity = quantity(text, wanted);
        long millis =
                switch (quantity.group(2).toLowerCase(Locale.ROOT)) {
                    case "ms", "millis", "millisecond", "milliseconds" -> 1;
                    case "s", "sec", "secs", "second", "seconds" -> 1_000;
                    case "m", "min", "mins", "minute", "minutes" -> 60_000;
                    case "h", "hour", "hours" -> 3_600_000;
                    default -> throw new BadValueException(Text.quote(text) + wanted);
                };
        return Duration.ofMillis(
                whole(decimal(quantity.group(1)).multiply(BigDecimal.valueOf(millis)), text, Long.SIZE));
    }

    private static Matcher quantity(String text, String wanted) throws BadValueException {
        Matcher quantity = QUANTITY.matcher(text.strip());
        if (text.length() > MAX_LENGTH || !quantity.matches()) {
            throw new BadValueException(Text.quote(text) + wanted);
        }
        return quantity;
    }

    private static BigDecimal decimal(String text) throws BadValueException {
        String bare = text.strip();
        if (bare.length() <= MAX_LENGTH) {
            if (DECIMAL.matcher(bare).matches()) {
                return new BigDecimal(bare.replace("_", ""));
            }
            Matcher hexadecimal = HEXADECIMAL.matcher(bare);
            if (hexadecimal.matches()) {
                return new BigDecimal(new BigInteger(hexadecimal.group(1), 16));
            }
        }
        throw new BadValueException(Text.quote(text) + " is not a number"
                + (bare.indexOf(',') < 0 ? "" : "; write it with a decimal point and no commas"));
    }

    private static long whole(BigDecimal value, String text, int bits) throws BadValueException {
        BigInteger whole = value.toBigInteger();
        if (new BigDecimal(whole).compareTo(value) != 0) {
            throw new BadValueException(Text.quote(text) + " is not a whole number");
        }
        if (whole.bitLength() >= bits) {
            throw new BadValueException(Text.quote(text) + " does not fit in a " + bits + "-bit integer");
        }
        return whole.longValue();
    }

    /** Any of this class's readers. */
    @FunctionalInterface
    public interface Parser<T> {
        T parse(String text) throws BadValueException;
    }
}
