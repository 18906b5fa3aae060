package io.tensorfeed.plan;

import java.util.BitSet;
import java.util.List;

/** For each kept output of one axis, the run of source samples that it reads and their weights. Immutable. */
public final class Taps {
    /** One output's taps: as reals, and as the integers of the library that is reproduced. */
    @SuppressWarnings("ArrayRecordComponent") // Copied at once, and never compared.
    record Run(int first, double[] exact, int[] fixed) {}

    private final int[] first;
    private final int[] length;
    private final int stride;
    private final int[] fixed;
    private final float[] exact;

    Taps(List<Run> runs) {
        stride = runs.stream()
                .mapToInt(run -> Math.max(run.exact.length, run.fixed.length))
                .max()
                .orElseThrow();
        first = new int[runs.size()];
        length = new int[runs.size()];
        fixed = new int[runs.size() * stride];
        exact = new float[runs.size() * stride];
        for (int output = 0; output < runs.size(); output++) {
            Run run = runs.get(output);
            first[output] = run.first;
            length[output] = run.exact.length;
            System.arraycopy(run.fixed, 0, fixed, output * stride, run.fixed.length);
            for (int tap = 0; tap < run.exact.length; tap++) {
                exact[output * stride + tap] = (float) run.exact[tap];
            }
        }
    }

    public int outputs() {
        return first.length;
    }

    /** The most weights that an output has. */
    public int stride() {
        return stride;
    }

    public int first(int output) {
        return first[output];
    }

    public int length(int output) {
        return length[output];
    }

    public int last(int output) {
        return first[output] + length[output] - 1;
    }

    /** Under {@link Arithmetic#OPENCV} there are always two, for the first and the last sample, which may be one. */
    public int fixed(int output, int tap) {
        return fixed[output * stride + tap];
    }

    public float exact(int output, int tap) {
        return exact[output * stride + tap];
    }

    /** The source samples that these outputs read, ascending. */
    public int[] samplesRead(int fromOutput, int toOutput) {
        BitSet read = new BitSet();
        for (int output = fromOutput; output < toOutput; output++) {
            read.set(first[output], last(output) + 1);
        }
        return read.stream().toArray();
    }

    long heapBytes() {
        return 8L * (first.length + fixed.length);
    }
}
