package io.tensorfeed.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.model.BoxReader.UnreadableBoxesException;
import io.tensorfeed.model.onnx.ElementType;
import io.tensorfeed.model.onnx.NativeTensor;
import io.tensorfeed.model.onnx.Port;
import io.tensorfeed.recipe.BoxFormat;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Tensor;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DetectionsTest {
    private static final DetectionSettings YOLO = DetectionSettings.of(BoxFormat.YOLO);
    private static final DetectionSettings XYXY = DetectionSettings.of(BoxFormat.XYXY);

    /** The first three boxes overlap, and the third is of another class. The last has only the least score. */
    private static final NativeTensor CROWD = output(
            new float[] {10, 11, 10, 50, 80},
            new float[] {10, 10, 10, 50, 80},
            new float[] {10, 10, 10, 4, 4},
            new float[] {10, 10, 10, 6, 4},
            new float[] {0.6f, 0.9f, 0.5f, 0.3f, 0.25f},
            new float[] {0, 0, 0.7f, 0, 0});

    private static NativeTensor output(float[]... rows) {
        ByteBuffer data = ByteBuffer.allocate(4 * rows.length * rows[0].length);
        for (float[] row : rows) {
            for (float value : row) {
                data.putFloat(value);
            }
        }
        return new NativeTensor(
                new Port("boxes", ElementType.FLOAT32, List.of(rows.length, rows[0].length)), data.flip());
    }

    private static List<Detection> read(DetectionSettings settings, NativeTensor output)
            throws UnreadableBoxesException {
        return new BoxReader(settings, Map.of(1, "cat")).read(output);
    }

    private static List<Float> scores(double iou, int most, Integer... classes) throws UnreadableBoxesException {
        return read(new DetectionSettings(BoxFormat.YOLO, 0.25, iou, most, List.of(classes), List.of()), CROWD).stream()
                .map(Detection::score)
                .toList();
    }

    private static Detection box(float x, float y, float width, float height, float score) {
        return new Detection(x, y, width, height, score, 0, null);
    }

    /** Of a picture of 200 by 100. */
    private static Prediction predict(double scale, double offsetX, double offsetY, Detection... boxes) {
        Tensor tensor = new Tensor(
                "cam",
                7,
                0,
                null,
                Map.of(),
                null,
                0,
                1,
                "things",
                "hash",
                3,
                null,
                "float32",
                "chw",
                List.of(3, 64, 64),
                "rgb",
                255,
                List.of(),
                List.of(),
                200,
                100,
                null,
                0,
                false,
                scale,
                scale,
                offsetX,
                offsetY,
                List.of(),
                Tensor.RAW,
                ByteSlice.of(new byte[0]));
        return Predictions.of(tensor, new Inference.Done(List.of(boxes), List.of()));
    }

    @Test
    void yoloKeepsEachBoxWithItsBestClassAndSuppressesWithinAClass() throws UnreadableBoxesException {
        assertThat(read(YOLO, CROWD))
                .containsExactly(
                        box(6, 5, 10, 10, 0.9f), new Detection(5, 5, 10, 10, 0.7f, 1, "cat"), box(48, 47, 4, 6, 0.3f));
    }

    @Test
    void theSettingsChooseAmongTheBoxes() throws UnreadableBoxesException {
        assertThat(scores(90.0 / 110, 300)).containsExactly(0.9f, 0.7f, 0.6f, 0.3f);
        assertThat(scores(0.45, 2)).containsExactly(0.9f, 0.7f);
        assertThat(scores(1, 300, 0)).containsExactly(0.9f, 0.6f, 0.3f);
    }

    @Test
    void xyxyIsSortedButNotSuppressed() throws UnreadableBoxesException {
        NativeTensor rows = output(
                new float[] {1, 2, 11, 22, 0.5f, 0}, new float[] {1, 2, 11, 23, 0.8f, 0}, new float[] {0, 0, 0, 0, 0, 0
                });

        assertThat(read(XYXY, rows)).containsExactly(box(1, 2, 10, 21, 0.8f), box(1, 2, 10, 20, 0.5f));
    }

    @Test
    void float16IsRead() throws UnreadableBoxesException {
        ByteBuffer data = ByteBuffer.allocate(12);
        data.asShortBuffer().put(new short[] {(short) 0xC000, 0x0001, 0x6100, 0x3C00, 0x3A00, 0});
        NativeTensor halves = new NativeTensor(new Port("boxes", ElementType.FLOAT16, List.of(1, 6)), data);

        assertThat(read(XYXY, halves)).containsExactly(box(-2, 0x1p-24f, 642, 1 - 0x1p-24f, 0.75f));
    }

    @Test
    void whatIsNotANumberIsNoBox() {
        assertThatThrownBy(() -> read(XYXY, output(new float[] {1, 2, 3, 4, Float.NaN, 0})))
                .hasMessageContaining("NaN");
        assertThatThrownBy(() -> read(XYXY, output(new float[] {1, 2, Float.POSITIVE_INFINITY, 4, 1, 0})))
                .hasMessageContaining("infinite");
    }

    @Test
    void theRowsOfAModelThatSuppressesByItselfAreNotTakenForClasses() {
        Port rows = new Port("boxes", ElementType.FLOAT32, List.of(1, 300, 6));

        assertThatThrownBy(() -> new BoxReader(YOLO, Map.of(0, "cat")).requireReadable(rows, true))
                .hasMessageContaining("try detections: xyxy");
    }

    @Test
    void boxesComeBackInThePictureAndAreCutToIt() {
        Prediction prediction =
                predict(0.5, 0, 25, box(10, 30, 5, 5, 0.9f), box(90, 20, 20, 10, 0.8f), box(0, 0, 9, 25, 0.7f));

        assertThat(prediction.detections()).containsExactly(box(20, 10, 10, 10, 0.9f), box(180, 0, 20, 10, 0.8f));
        assertThat(prediction.region()).isEqualTo(3);
    }

    @Test
    void aRegionGrowsOutwardButNeverPastThePicture() {
        assertThat(Detections.region(box(1.5f, 2, 2, 3.25f, 1))).isEqualTo(new Region(1, 2, 3, 4, null));
        for (float x = 0; x < 59; x += 0.037f) {
            Region region = Detections.region(
                    predict(0.3, 0, 0, box(x, 0, 99, 99, 1)).detections().get(0));
            assertThat(region.x() + region.width()).isEqualTo(200);
        }
    }

    @Test
    void tilesThatSeeTheSameThingGiveOneBox() {
        Prediction merged = Predictions.ofTiles(
                List.of(
                        predict(1, 0, 0, box(40, 5, 10, 10, 0.6f), box(0, 0, 5, 5, 0.5f)),
                        predict(1, -32, 0, box(9, 5, 10, 10, 0.8f))),
                YOLO);

        assertThat(merged.detections()).containsExactly(box(41, 5, 10, 10, 0.8f), box(0, 0, 5, 5, 0.5f));
        assertThat(merged.region()).isNull();
    }
}
