package io.tensorfeed.cli.chaos;

import io.tensorfeed.cli.cluster.Undisturbed;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Tensor;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A tensor as the CPU backend makes it, away from Flink and Kafka.
 *
 * @param levels the bytes, kept only for a JPEG frame: another decoder's may differ a little, so its recipes are uint8
 */
record Expected(String recipe, long checksum, @Nullable ByteSlice levels) {
    /** Far below the 85 levels by which two pictures of random tiles differ. */
    private static final double MEAN_LEVELS = 4;

    /** The frame's tensors, in order. */
    static List<Expected> of(Frame frame, ConverterSettings settings) {
        return of(
                Undisturbed.results(List.of(frame), settings).get(0),
                frame.format().equals("jpeg"));
    }

    /** The tensors of a good frame's result, in order. */
    static List<Expected> of(FrameResult result, boolean jpeg) {
        if (result.tensors().isEmpty()) {
            throw new AssertionError("a good frame gave " + result.event());
        }
        return result.tensors().stream()
                .map(tensor -> new Expected(tensor.recipe(), checksum(tensor.data()), jpeg ? tensor.data() : null))
                .toList();
    }

    boolean matches(Tensor tensor) {
        return tensor.recipe().equals(recipe)
                && (checksum(tensor.data()) == checksum || (TestBackend.CUDA && isClose(tensor.data())));
    }

    private boolean isClose(ByteSlice data) {
        if (levels == null || levels.length() != data.length()) {
            return false;
        }
        long sum = 0;
        for (int at = 0; at < data.length(); at++) {
            sum += Math.abs((data.array()[data.offset() + at] & 255) - (levels.array()[levels.offset() + at] & 255));
        }
        return sum <= MEAN_LEVELS * data.length();
    }

    static long checksum(ByteSlice data) {
        CRC32C crc = new CRC32C();
        crc.update(data.array(), data.offset(), data.length());
        return crc.getValue();
    }
}
