package io.tensorfeed.cli.chaos;

import io.tensorfeed.cli.cluster.Undisturbed;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.ModelOutput;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A tensor or a prediction as the CPU backend makes it, away from Flink and Kafka.
 *
 * @param levels the bytes, kept only for a JPEG frame: another decoder's may differ a little, so its recipes are uint8
 * @param numbers a prediction's boxes and outputs, which another device may round differently
 */
record Expected(String recipe, long checksum, @Nullable ByteSlice levels, List<Float> numbers) {
    private static final float ROUNDING = 1e-4f;

    /** Far below the 85 levels by which two pictures of random tiles differ. */
    private static final double MEAN_LEVELS = 4;

    /** The frame's tensors, in order. */
    static List<Expected> of(Frame frame, ConverterSettings settings) {
        return of(
                Undisturbed.results(List.of(frame), settings).get(0),
                frame.format().equals("jpeg"));
    }

    /** The tensors and predictions of a good frame's result, in order. */
    static List<Expected> of(FrameResult result, boolean jpeg) {
        if (result.tensors().isEmpty()) {
            throw new AssertionError("a good frame gave " + result.event());
        }
        Map<Integer, Expected> outputs = new TreeMap<>();
        for (Tensor tensor : result.tensors()) {
            outputs.put(
                    tensor.index(),
                    new Expected(tensor.recipe(), checksum(tensor.data()), jpeg ? tensor.data() : null, List.of()));
        }
        for (Prediction prediction : result.predictions()) {
            outputs.put(prediction.index(), new Expected(prediction.recipe(), 0, null, numbers(prediction)));
        }
        return List.copyOf(outputs.values());
    }

    boolean matches(Tensor tensor) {
        return tensor.recipe().equals(recipe)
                && (checksum(tensor.data()) == checksum || (TestBackend.CUDA && isClose(tensor.data())));
    }

    boolean matches(Prediction prediction) {
        List<Float> found = numbers(prediction);
        return prediction.recipe().equals(recipe)
                && found.size() == numbers.size()
                && IntStream.range(0, found.size())
                        .allMatch(at -> Math.abs(found.get(at) - numbers.get(at)) <= ROUNDING);
    }

    /** The outputs must be float32. */
    private static List<Float> numbers(Prediction prediction) {
        List<Float> numbers = new ArrayList<>();
        for (Detection box : prediction.detections()) {
            numbers.addAll(List.of(box.x(), box.y(), box.width(), box.height(), box.score(), (float) box.classId()));
        }
        for (ModelOutput output : prediction.outputs()) {
            ByteBuffer bytes = ByteBuffer.wrap(output.data().toArray()).order(ByteOrder.LITTLE_ENDIAN);
            while (bytes.hasRemaining()) {
                numbers.add(bytes.getFloat());
            }
        }
        return numbers;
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
