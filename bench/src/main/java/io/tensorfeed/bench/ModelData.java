package io.tensorfeed.bench;

import io.tensorfeed.cli.images.TensorPixels;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.ModelOutput;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A workload's model, and what the CPU backend makes of it.
 *
 * @param recipe the workload's, with the model
 * @param expected the model's first output for each of the first {@link WorkloadData#DISTINCT} pictures
 */
record ModelData(Recipe recipe, List<ModelOutput> expected) {
    String file() {
        return Objects.requireNonNull(recipe.output().model()).file();
    }

    /** How far an output is from picture {@code index}'s on average, where 255 levels span the expected values. */
    double levelsOff(int index, ByteSlice data) {
        ModelOutput output = expected.get(index % expected.size());
        if (data.equals(output.data())) {
            return 0;
        }
        if (data.length() != output.data().length() || !output.dtype().matches("float(16|32)")) {
            return Double.POSITIVE_INFINITY;
        }
        double[] ours = values(output.data(), output.dtype());
        double[] theirs = values(data, output.dtype());
        DoubleSummaryStatistics span = Arrays.stream(ours).summaryStatistics();
        return IntStream.range(0, ours.length)
                .mapToDouble(at -> Math.abs(theirs[at] - ours[at]) * 255 / (span.getMax() - span.getMin()))
                .average()
                .orElseThrow();
    }

    private static double[] values(ByteSlice data, String dtype) {
        ByteBuffer bytes = data.asBuffer();
        int size = dtype.equals("float16") ? 2 : 4;
        return IntStream.range(0, data.length() / size)
                .mapToDouble(
                        at -> size == 2 ? TensorPixels.halfToFloat(bytes.getShort(2 * at)) : bytes.getFloat(4 * at))
                .toArray();
    }
}
