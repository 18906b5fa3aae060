package io.tensorfeed.plan;

import io.tensorfeed.recipe.Interpolation;
import java.util.stream.IntStream;

/** The ways of making taps. Each follows its library's arithmetic step by step: the order of operations matters. */
public enum Filter {
    COPY(Arithmetic.OPENCV),
    NEAREST(Arithmetic.OPENCV),
    LINEAR(Arithmetic.OPENCV),
    AREA_ENLARGING(Arithmetic.OPENCV),
    AREA(Arithmetic.FLOAT),
    TRIANGLE(Arithmetic.PILLOW),
    CUBIC(Arithmetic.PILLOW),
    LANCZOS(Arithmetic.PILLOW);

    private static final int OPENCV_ONE = 1 << 11;
    private static final int PILLOW_ONE = 1 << 22;

    private final Arithmetic arithmetic;

    Filter(Arithmetic arithmetic) {
        this.arithmetic = arithmetic;
    }

    static Filter of(Interpolation interpolation, Geometry geometry) {
        Span x = geometry.across();
        Span y = geometry.down();
        if (x.source() == x.resized() && y.source() == y.resized()) {
            return COPY;
        }
        return switch (interpolation) {
            case OPENCV_NEAREST -> NEAREST;
            case OPENCV_LINEAR -> LINEAR;
            case OPENCV_AREA -> {
                if (x.resized() > x.source() || y.resized() > y.source()) {
                    yield AREA_ENLARGING;
                }
                // OpenCV rounds halves up when it halves both axes, and linear taps then do exactly that.
                yield x.source() == 2 * x.resized() && y.source() == 2 * y.resized() ? LINEAR : AREA;
            }
            case PILLOW_BILINEAR -> TRIANGLE;
            case PILLOW_BICUBIC -> CUBIC;
            case PILLOW_LANCZOS -> LANCZOS;
        };
    }

    Arithmetic arithmetic() {
        return arithmetic;
    }

    /** No fewer than the weights that {@link #taps} would make, without making them. */
    public long weightCount(Span span) {
        double widening = Math.max(1, (double) span.source() / span.resized());
        double reach = arithmetic == Arithmetic.OPENCV ? 0 : widening * (this == AREA ? 1 : 2 * radius());
        return span.kept() * (2 + (long) Math.min(reach, span.source()));
    }

    private int radius() {
        return this == TRIANGLE ? 1 : this == CUBIC ? 2 : 3;
    }

    /** Only the outputs that are kept get taps: a center crop of a sliver skips millions. */
    public Taps taps(Span span, boolean across) {
        return new Taps(IntStream.range(span.skipped(), span.skipped() + span.kept())
                .mapToObj(output -> run(output, span.source(), span.resized(), across))
                .toList());
    }

    private Taps.Run run(int output, int source, int resized, boolean across) {
        double growth = resized / (double) source;
        double step = 1.0 / growth;
        return switch (this) {
            case COPY -> pair(output, 0, source, across);
            case NEAREST -> pair((int) Math.floor(output * step), 0, source, across);
            case LINEAR -> {
                float position = (float) ((output + 0.5) * step - 0.5);
                int index = (int) Math.floor(position);
                yield pair(index, position - (float) index, source, across);
            }
            case AREA_ENLARGING -> {
                int index = (int) Math.floor(output * step);
                float over = (float) (output + 1 - (index + 1) * growth);
                yield pair(index, over <= 0 ? 0 : over - (float) Math.floor(over), source, across);
            }
            case AREA -> overlaps(output, source, resized);
            case TRIANGLE, CUBIC, LANCZOS -> convolution(output, source, resized);
        };
    }

    /** Past an edge OpenCV drops the fraction across, but down it weighs the edge row twice, which rounds otherwise. */
    private static Taps.Run pair(int index, float fraction, int source, boolean across) {
        boolean pastEdge = index < 0 || index >= source - 1;
        float second = pastEdge && across ? 0 : fraction;
        int[] fixed = {(int) Math.rint((1f - second) * OPENCV_ONE), (int) Math.rint(second * OPENCV_ONE)};
        double[] exact = pastEdge || second == 0 ? new double[] {1} : new double[] {1f - second, second};
        return new Taps.Run(Math.max(0, Math.min(source - 1, index)), exact, fixed);
    }

    /** In units of 1 / resized of a sample, in which every edge is a whole number. */
    private static Taps.Run overlaps(int output, int source, int resized) {
        long from = (long) output * source;
        long to = from + source;
        int first = (int) (from / resized);
        double[] weights = new double[(int) ((to - 1) / resized) - first + 1];
        for (int tap = 0; tap < weights.length; tap++) {
            long start = (long) (first + tap) * resized;
            weights[tap] = (Math.min(to, start + resized) - Math.max(from, start)) / (double) source;
        }
        return new Taps.Run(first, weights, new int[0]);
    }

    private Taps.Run convolution(int output, int source, int resized) {
        if (source == resized) {
            return new Taps.Run(output, new double[] {1}, new int[] {PILLOW_ONE});
        }
        double step = (double) source / resized;
        double widening = Math.max(step, 1);
        double support = widening * radius();
        double centre = (output + 0.5) * step;
        int first = Math.max(0, (int) (centre - support + 0.5));
        double[] weights = new double[Math.min(source, (int) (centre + support + 0.5)) - first];
        double sum = 0;
        for (int tap = 0; tap < weights.length; tap++) {
            weights[tap] = weight((first + tap - centre + 0.5) * (1 / widening));
            sum += weights[tap];
        }
        int[] fixed = new int[weights.length];
        for (int tap = 0; tap < weights.length; tap++) {
            weights[tap] /= sum;
            fixed[tap] = (int) (weights[tap] * PILLOW_ONE + (weights[tap] < 0 ? -0.5 : 0.5));
        }
        return new Taps.Run(first, weights, fixed);
    }

    private double weight(double distance) {
        double x = Math.abs(distance);
        if (this == TRIANGLE) {
            return Math.max(0, 1 - x);
        }
        if (this == CUBIC) {
            return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
        }
        return distance >= -3 && distance < 3 ? sinc(x) * sinc(x / 3) : 0;
    }

    /** StrictMath, so that every machine makes the same taps. */
    private static double sinc(double x) {
        return x == 0 ? 1 : StrictMath.sin(x * Math.PI) / (x * Math.PI);
    }
}
