package io.tensorfeed.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.images.TensorPixels;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The demo's verdict is worth something only if its checks can fail. */
class DemoChecksTest {
    private static final ConverterSettings SETTINGS = ConverterSettings.of(Recipe.builder("yolo")
                    .preset(Preset.YOLO)
                    .dtype(Dtype.FLOAT16)
                    .build())
            .withBackend(Backend.CPU);
    private static final List<CameraKind> KINDS = List.of(CameraKind.values());
    private static final DemoCamera WEBCAM = new DemoCamera(0, "cam", CameraKind.WEBCAM);
    private static final ByteSlice KEY = ByteSlice.of("cam".getBytes(StandardCharsets.UTF_8));

    private static Source at(long offset) {
        return new Source("frames", 0, offset);
    }

    private static FrameResult convert(Frame.Builder builder) {
        return convert(builder, SETTINGS);
    }

    private static FrameResult convert(Frame.Builder builder, ConverterSettings settings) {
        Frame frame = builder.build();
        List<FrameResult> results = new ArrayList<>();
        try (Converter cpu = Converter.open(settings, Slot.named("test"), results::add)) {
            cpu.submit(new FrameInput.Parsed(frame, new Envelope(at(frame.sequence()), KEY, null, null)));
            cpu.drain();
        }
        return results.get(0);
    }

    private static Tensor tensorOf(Frame.Builder frame) {
        return convert(frame).tensors().get(0);
    }

    /** The scenes have no noise, and at times the ball moves between the spots that FROZEN samples. */
    @Test
    void aRunOfTheUsualLengthRaisesNoWarning() {
        List<FrameResult> results = new ArrayList<>();
        ConverterSettings small =
                ConverterSettings.of(Recipe.builder("small").size(8, 8).build()).withBackend(Backend.CPU);
        try (Converter cpu = Converter.open(small, Slot.named("test"), results::add)) {
            for (DemoRecord shot : DemoRecord.script(DemoCamera.covering(2, KINDS), 15)) {
                cpu.submit(FrameInput.of(shot.frame().build()));
            }
            cpu.drain();
        }

        assertThat(results)
                .hasSize(120)
                .flatExtracting(result -> result.event().findings())
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource(CameraKind.class)
    void aCamerasTensorMatchesItsOwnMomentAndNotTheNext(CameraKind sensor) {
        DemoCamera camera = new DemoCamera(KINDS.indexOf(sensor), "cam", sensor);
        DemoRecord shot = new DemoRecord(camera, 0, null);
        DemoRecord next = new DemoRecord(camera, 1, null);
        Tensor tensor = tensorOf(shot.frame());

        try (PixelCheck check = new PixelCheck(SETTINGS)) {
            assertThat(check.problem(shot, tensor)).isEmpty();
            assertThat(check.problem(next, tensor)).get().asString().contains("the CPU's");
        }
        assertThat(PixelCheck.againstScene(next.scene(), new TensorPixels(tensor)))
                .isPresent();
        assertThat(PixelCheck.againstScene(
                        shot.scene(), new TensorPixels(tensorOf(shot.frame().mirror(true)))))
                .isPresent();
    }

    private static ConverterSettings withDetector(Path folder) throws IOException {
        return ConverterSettings.of(SETTINGS.recipes().get(0), Demo.detector(folder.resolve("ball.onnx")))
                .withBackend(Backend.CPU);
    }

    @ParameterizedTest
    @EnumSource(CameraKind.class)
    void theModelsBoxIsOnTheBallOfItsOwnMomentAndNotTheNext(CameraKind sensor, @TempDir Path folder)
            throws IOException {
        DemoCamera camera = new DemoCamera(KINDS.indexOf(sensor), "cam", sensor);
        DemoRecord shot = new DemoRecord(camera, 0, null);
        Prediction found =
                convert(shot.frame(), withDetector(folder)).predictions().get(0);

        assertThat(BoxCheck.problem(shot.scene(), found)).isEmpty();
        assertThat(BoxCheck.problem(new DemoRecord(camera, 1, null).scene(), found))
                .get()
                .asString()
                .contains("the ball is at");
    }

    @Test
    void oneWrongBitInARawFramesTensorIsFound() {
        DemoRecord shot = new DemoRecord(WEBCAM, 0, null);
        Tensor tensor = tensorOf(shot.frame());
        tensor.data().array()[tensor.data().offset() + 1_000_000] ^= 1;

        try (PixelCheck check = new PixelCheck(SETTINGS)) {
            assertThat(check.problem(shot, tensor)).contains("its bytes differ from the CPU's");
        }
    }

    @Test
    void theLedgerFindsWhatIsRepeatedLateMissingUnexpectedOrWronglyAccepted(@TempDir Path folder) throws IOException {
        ConverterSettings settings = withDetector(folder);
        List<DemoRecord> shots = IntStream.range(0, 4)
                .mapToObj(sequence ->
                        new DemoRecord(WEBCAM, sequence, sequence == 3 ? ProducerFault.PITCH_IN_PIXELS : null))
                .toList();
        DeliveryCheck ledger = new DeliveryCheck(
                Map.of(at(0), shots.get(0), at(1), shots.get(1), at(2), shots.get(2), at(3), shots.get(3)), "cpu");
        for (int sequence : new int[] {1, 1, 0, 3}) {
            FrameResult result = convert(shots.get(sequence).frame(), settings);
            ledger.add(result.event());
            ledger.add(result.tensors().get(0));
            ledger.add(result.predictions().get(0));
        }

        assertThat(ledger.problems())
                .containsExactlyInAnyOrder(
                        "cam #1: it has a second event",
                        "cam #1: it has a second tensor",
                        "cam #0: its event came after that of #1",
                        "cam #0: its tensor came after that of #1",
                        "cam #2: it has no event",
                        "cam #2: it has no tensor",
                        "cam #3: it is accepted [] with 2 output(s) on cpu, not rejected [PITCH_TOO_SMALL] with 0"
                                + " output(s) on cpu",
                        "cam #1: it has a second prediction",
                        "cam #0: its prediction came after that of #1",
                        "cam #2: it has no prediction",
                        "a prediction came for " + at(3) + ", which is no sound frame",
                        "a tensor came for " + at(3) + ", which is no sound frame");
    }

    @Test
    void everyPartitionHasACameraWhateverTheNumberOfSlots() {
        for (int slots = 1; slots <= 64; slots++) {
            int partitions = slots;
            assertThat(DemoCamera.covering(slots, KINDS).stream()
                            .map(camera ->
                                    BuiltInPartitioner.partitionForKey(Utils.utf8(camera.streamId()), partitions))
                            .distinct())
                    .hasSize(slots);
        }
    }
}
