package io.tensorfeed.model;

import io.tensorfeed.model.onnx.ElementType;
import io.tensorfeed.model.onnx.NativeTensor;
import io.tensorfeed.model.onnx.Port;
import io.tensorfeed.recipe.BoxFormat;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Reads the boxes that a recipe keeps from a detector's first output, in the tensor's pixels. Thread-safe. */
final class BoxReader {
    private static final int COORDINATES = 4;
    private static final int XYXY_COLUMNS = 6;

    /** One tensor's output holds something that is not a box. */
    static final class UnreadableBoxesException extends Exception {
        private static final long serialVersionUID = 1L;

        UnreadableBoxesException(String message) {
            super(message);
        }
    }

    private final DetectionSettings settings;
    private final Map<Integer, String> labels;
    private final boolean yolo;

    BoxReader(DetectionSettings settings, Map<Integer, String> labels) {
        this.settings = settings;
        this.labels = labels;
        yolo = settings.format() == BoxFormat.YOLO;
    }

    /**
     * Refuses an output that cannot hold such boxes, or that lacks classes which the recipe names.
     *
     * @param batchOfOne whether the output may do without a batch dimension
     */
    void requireReadable(Port output, boolean batchOfOne) {
        List<Integer> shape = output.shape();
        boolean rankFits = shape.size() == 3 || (batchOfOne && shape.size() == 2);
        if (!isFloat(output) || !(shape.isEmpty() || (rankFits && holdsBoxes(shape)))) {
            throw Signature.misfit(misshapen(output));
        }
        int rows = shape.isEmpty() ? Port.ANY : shape.get(shape.size() - 2);
        if (!yolo || rows == Port.ANY) {
            return;
        }
        int classes = rows - COORDINATES;
        String scores = "its first output is " + output.describe() + ", which has scores for " + classes + " classes";
        // Read the wrong way round, the 300 boxes of a model that suppresses by itself would pass for 296 classes.
        if (settings.labels().isEmpty()
                && !labels.isEmpty()
                && labels.size() != classes
                && shape.get(shape.size() - 1) == XYXY_COLUMNS) {
            throw Signature.misfit(scores + ", but its metadata names " + labels.size() + "; its boxes seem to be rows"
                    + ", so try detections: xyxy");
        }
        if (settings.classes().stream().anyMatch(id -> id >= classes)) {
            throw Signature.misfit(scores + ", counted from 0, but classes is " + settings.classes());
        }
    }

    /** The boxes of one tensor's output, best first. */
    List<Detection> read(NativeTensor output) throws UnreadableBoxesException {
        List<Integer> shape = output.port().shape();
        // A single box with no batch dimension looks like a batch of one row.
        if (!yolo && shape.equals(List.of(XYXY_COLUMNS))) {
            return readXyxy(output, 1);
        }
        if (shape.size() != 2 || !holdsBoxes(shape)) {
            throw new UnreadableBoxesException(misshapen(output.port()));
        }
        return yolo ? readYolo(output, shape.get(0), shape.get(1)) : readXyxy(output, shape.get(0));
    }

    /** Goes through the scores a class at a time, which is the order that they have in memory. */
    private List<Detection> readYolo(NativeTensor output, int rows, int count) throws UnreadableBoxesException {
        float[][] box = new float[COORDINATES][count];
        for (int row = 0; row < COORDINATES; row++) {
            readNumbers(output, row * count, box[row]);
        }
        float minScore = (float) settings.minScore();
        float[] best = new float[count];
        Arrays.fill(best, minScore);
        int[] classOf = new int[count];
        float[] scores = new float[count];
        for (int row = COORDINATES; row < rows; row++) {
            readNumbers(output, row * count, scores);
            for (int i = 0; i < count; i++) {
                if (scores[i] > best[i]) {
                    best[i] = scores[i];
                    classOf[i] = row - COORDINATES;
                }
            }
        }
        List<Detection> found = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (keeps(best[i], classOf[i])) {
                float width = box[2][i];
                float height = box[3][i];
                found.add(box(box[0][i] - width / 2, box[1][i] - height / 2, width, height, best[i], classOf[i]));
            }
        }
        return Detections.suppress(found, settings);
    }

    private List<Detection> readXyxy(NativeTensor output, int count) throws UnreadableBoxesException {
        float[] all = new float[count * XYXY_COLUMNS];
        readNumbers(output, 0, all);
        List<Detection> found = new ArrayList<>();
        for (int at = 0; at < all.length; at += XYXY_COLUMNS) {
            float score = all[at + 4];
            int classId = Math.round(all[at + 5]);
            if (keeps(score, classId)) {
                found.add(box(all[at], all[at + 1], all[at + 2] - all[at], all[at + 3] - all[at + 1], score, classId));
            }
        }
        return found.stream()
                .sorted(Detections.BEST_FIRST)
                .limit(settings.maxDetections())
                .toList();
    }

    private boolean keeps(float score, int classId) {
        return score > (float) settings.minScore()
                && (settings.classes().isEmpty() || settings.classes().contains(classId));
    }

    private Detection box(float x, float y, float width, float height, float score, int classId)
            throws UnreadableBoxesException {
        if (!Float.isFinite(x + y + width + height + score)) {
            throw new UnreadableBoxesException("it gave a box that is infinite");
        }
        return new Detection(x, y, width, height, score, classId, labels.get(classId));
    }

    private static void readNumbers(NativeTensor output, int from, float[] into) throws UnreadableBoxesException {
        FloatReader.read(output, from, into);
        for (float value : into) {
            if (Float.isNaN(value)) {
                throw new UnreadableBoxesException("it gave NaN among the boxes of "
                        + Text.quote(output.port().name()));
            }
        }
    }

    private static boolean isFloat(Port output) {
        return output.type() == ElementType.FLOAT32 || output.type() == ElementType.FLOAT16;
    }

    private boolean holdsBoxes(List<Integer> shape) {
        int size = shape.get(shape.size() - (yolo ? 2 : 1));
        return size == Port.ANY || (yolo ? size > COORDINATES : size == XYXY_COLUMNS);
    }

    private String misshapen(Port output) {
        return "detections: " + Spelling.of(settings.format()) + " needs a first output of float32 or float16 "
                + (yolo ? "[batch, 4 + classes, n]" : "[batch, n, 6]") + ", but " + Text.quote(output.name()) + " is "
                + output.describe();
    }
}
