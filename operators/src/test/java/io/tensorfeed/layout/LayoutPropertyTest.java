package io.tensorfeed.layout;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.Works;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Holds validation to a slow reference that counts in unbounded integers and byte by byte. */
class LayoutPropertyTest {
    private static final List<Long> EXTREMES = List.of(
            0L,
            -1L,
            1L << 30,
            (long) Integer.MAX_VALUE,
            (long) Integer.MIN_VALUE,
            1L << 32,
            Long.MAX_VALUE,
            Long.MAX_VALUE - 7,
            Long.MIN_VALUE);

    private static long disturb(RandomFrames random, long value) {
        return switch (random.between(0, 23)) {
            case 0 -> random.oneOf(EXTREMES);
            case 1 -> value + random.oneOf(EXTREMES);
            case 2 -> value + random.between(-2, 2);
            case 3 -> random.between(-40, 200);
            default -> value;
        };
    }

    @Property(tries = 20_000, seed = "3")
    void aLayoutIsAcceptedExactlyWhenEveryRowIsInItsEntryAndLumaStandsApart(@ForAll long seed) {
        RandomFrames random = new RandomFrames(seed);
        Frame good = random.frame(12);
        int entries = random.between(1, 3);
        int stride = good.data().length();
        Frame frame = Frame.builder("camera", 0, good.format(), good.width(), good.height())
                .planes(good.planes().stream()
                        .map(plane -> new Plane(
                                disturb(random, plane.offset()),
                                (int) disturb(random, plane.pitch()),
                                plane.pixelStride(),
                                random.between(0, 9) == 0 ? disturb(random, random.between(0, stride)) : null))
                        .toList())
                .batch((int) disturb(random, random.between(0, entries - 1)), entries, disturb(random, stride))
                .data(new byte[Math.max(0, entries * stride - (random.between(0, 9) == 0 ? 1 : 0))])
                .build();
        boolean accepted = isAccepted(frame);
        Statistics.collect(accepted);
        Statistics.coverage(coverage ->
                Stream.of(true, false).forEach(either -> coverage.check(either).percentage(share -> share > 20)));
        assertThat(accepted).as("%s", frame).isEqualTo(isSafe(frame));
    }

    @Property(tries = 5000, seed = "4")
    void whateverTheDescriptorItIsRejectedOrEveryReadIsInBounds(@ForAll long seed) {
        RandomFrames random = new RandomFrames(seed);
        Frame good = random.frame(12);
        Rect crop = Objects.requireNonNullElse(good.crop(), new Rect(0, 0, good.width(), good.height()));
        // The array is exactly the data, so that Java's own bounds check is the judge.
        Frame frame = Frame.builder(
                        "camera",
                        0,
                        random.between(0, 5) == 0 ? random.oneOf(Formats.all()).name() : good.format(),
                        (int) disturb(random, good.width()),
                        (int) disturb(random, good.height()))
                .planes(good.planes().stream()
                        .map(plane -> new Plane(
                                disturb(random, plane.offset()),
                                (int) disturb(random, plane.pitch()),
                                (int) disturb(random, plane.pixelStride()),
                                null))
                        .toList())
                .crop(new Rect(
                        (int) disturb(random, crop.x()),
                        (int) disturb(random, crop.y()),
                        (int) disturb(random, crop.width()),
                        (int) disturb(random, crop.height())))
                .rotation(good.rotation())
                .mirror(good.mirror())
                .data(good.data().toArray())
                .build();
        boolean accepted = isAccepted(frame);
        Statistics.collect(accepted);
        Statistics.coverage(coverage ->
                Stream.of(true, false).forEach(either -> coverage.check(either).percentage(share -> share > 10)));
        if (accepted) {
            assertThat(Works.tensor(frame, Works.AS_IS))
                    .hasSize(3 * frame.crop().width() * frame.crop().height());
        }
    }

    private static boolean isAccepted(Frame frame) {
        try {
            new Validator(Limits.DEFAULT).validate(frame, picture -> {});
            return true;
        } catch (RejectedFrameException e) {
            return false;
        }
    }

    private static boolean isSafe(Frame frame) {
        boolean batch = frame.batchSize() > 1;
        if (frame.batchIndex() < 0
                || frame.batchIndex() >= frame.batchSize()
                || frame.batchStride() < (batch ? 1 : 0)) {
            return false;
        }
        BigInteger room = BigInteger.valueOf(frame.data().length());
        if (batch) {
            BigInteger stride = BigInteger.valueOf(frame.batchStride());
            room = room.subtract(stride.multiply(BigInteger.valueOf(frame.batchIndex())))
                    .min(stride);
        }
        List<PlaneShape> shapes = ((PixelFormat.Raw)
                        Formats.find(frame.format()).orElseThrow())
                .sampling()
                .planes();
        Set<BigInteger> luma = new HashSet<>();
        for (int index = 0; index < shapes.size(); index++) {
            Plane plane = frame.planes().get(index);
            int step = Math.max(1, plane.pixelStride());
            int samples = shapes.get(index).rowBytes(frame.width());
            List<BigInteger> bytes = new ArrayList<>();
            for (long row = 0; row < shapes.get(index).rows(frame.height()); row++) {
                for (long at = 0; at < samples; at++) {
                    bytes.add(BigInteger.valueOf(plane.offset())
                            .add(BigInteger.valueOf(row * plane.pitch() + at * step)));
                }
            }
            BigInteger lowest = Collections.min(bytes);
            BigInteger highest = Collections.max(bytes);
            if (Math.abs((long) plane.pitch()) < (samples - 1L) * step + 1
                    || lowest.signum() < 0
                    || highest.compareTo(room) >= 0
                    || (plane.extent() != null && highest.subtract(lowest).longValue() >= plane.extent())
                    || bytes.stream().anyMatch(luma::contains)) {
                return false;
            }
            if (index == 0 || frame.format().endsWith("-planar")) {
                luma.addAll(bytes);
            }
        }
        return true;
    }
}
