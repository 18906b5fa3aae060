package io.tensorfeed.cli.ingest;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * One replica's share of the cameras. Each name goes to the replica that draws the highest lot for it, so a new camera
 * moves no other, and a new replica only takes cameras over. Releases must agree on the lots.
 */
record Shard(int index, int count) {
    static final Shard ALL = new Shard(0, 1);

    private static final Pattern TYPED = Pattern.compile("\\h*(\\d{1,4})\\h*/\\h*(\\d{1,4})\\h*");

    boolean owns(String camera) {
        return IntStream.range(0, count)
                        .boxed()
                        .max(Comparator.comparingLong(replica -> lot(replica, camera)))
                        .orElseThrow()
                == index;
    }

    private static long lot(int replica, String camera) {
        return UUID.nameUUIDFromBytes((replica + "/" + camera).getBytes(StandardCharsets.UTF_8))
                .getMostSignificantBits();
    }

    /** Reads {@code --shard}. */
    static final class Parser implements ITypeConverter<Shard> {
        @Override
        public Shard convert(String text) {
            Matcher typed = TYPED.matcher(text);
            if (!typed.matches() || Integer.parseInt(typed.group(1)) >= Integer.parseInt(typed.group(2))) {
                throw new TypeConversionException("expected INDEX/COUNT, counted from 0: of three, 0/3, 1/3 or 2/3");
            }
            return new Shard(Integer.parseInt(typed.group(1)), Integer.parseInt(typed.group(2)));
        }
    }
}
