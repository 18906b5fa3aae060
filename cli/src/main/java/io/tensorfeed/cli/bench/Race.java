package io.tensorfeed.cli.bench;

import io.tensorfeed.schemas.ByteSlice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Checks that contenders give the right tensors, then times them in turns, so that a slow spell hits them all. */
final class Race {
    private static final int CHECKED_FRAMES = 4;

    /** Frames a second, over the rounds. */
    record Rate(double median, double least, double most) {}

    private Race() {}

    /** Throws unless the contender's float16 tensors are the reference's, within the workload's tolerance. */
    static void check(String name, Contender contender, Contender reference, Workload workload) {
        List<ByteSlice> expected = tensors(reference, workload);
        List<ByteSlice> actual = tensors(contender, workload);
        boolean right = workload.tolerance() == 0
                ? actual.equals(expected)
                : IntStream.range(0, CHECKED_FRAMES)
                        .allMatch(index -> meanLevels(actual.get(index), expected.get(index)) <= workload.tolerance());
        if (!right) {
            throw new IllegalStateException(name + " does not give the CPU backend's tensors");
        }
    }

    /** One round warms up and sets how many frames fill {@code seconds}; it is not counted. */
    static List<Rate> time(List<Contender> contenders, Workload workload, double seconds, int rounds) {
        double[][] rates = new double[contenders.size()][rounds];
        int[] counts = contenders.stream()
                .mapToInt(contender -> warmUp(contender, workload, seconds))
                .toArray();
        for (int round = 0; round < rounds; round++) {
            for (int index = 0; index < contenders.size(); index++) {
                rates[index][round] = rate(contenders.get(index), workload, counts[index]);
            }
        }
        return Arrays.stream(rates)
                .map(each -> Arrays.stream(each).sorted().toArray())
                .map(sorted -> new Rate(sorted[rounds / 2], sorted[0], sorted[rounds - 1]))
                .toList();
    }

    private static int warmUp(Contender contender, Workload workload, double seconds) {
        int count = 1;
        double rate = rate(contender, workload, count);
        while (count < rate * seconds) {
            count *= 2;
            rate = rate(contender, workload, count);
        }
        return (int) Math.ceil(rate * seconds);
    }

    private static double rate(Contender contender, Workload workload, int count) {
        long start = System.nanoTime();
        contender.convert(workload.frames(), count, tensor -> {});
        return count * 1e9 / (System.nanoTime() - start);
    }

    private static List<ByteSlice> tensors(Contender contender, Workload workload) {
        List<ByteSlice> copies = new ArrayList<>();
        contender.convert(workload.frames(), CHECKED_FRAMES, tensor -> copies.add(ByteSlice.of(tensor.toArray())));
        return copies;
    }

    private static double meanLevels(ByteSlice first, ByteSlice second) {
        ByteBuffer a = first.asBuffer();
        ByteBuffer b = second.asBuffer();
        return 255
                * IntStream.range(0, first.length() / 2)
                        .mapToDouble(
                                index -> Math.abs(unitHalf(a.getShort(2 * index)) - unitHalf(b.getShort(2 * index))))
                        .average()
                        .orElseThrow();
    }

    /** A finite float16 that is not negative. */
    private static float unitHalf(short bits) {
        return Float.intBitsToFloat(bits << 13) * 0x1p112f;
    }
}
