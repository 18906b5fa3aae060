package io.tensorfeed.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.model.HostBatchBuffer;
import io.tensorfeed.model.Inference;
import io.tensorfeed.model.Model;
import io.tensorfeed.model.ModelInput;
import io.tensorfeed.model.ModelRunner;
import io.tensorfeed.model.Predictions;
import io.tensorfeed.model.onnx.Place;
import io.tensorfeed.recipe.BoxFormat;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BallModelTest {
    private static final int FRAMES = 2;

    private static Recipe.Builder recipe() {
        return Recipe.builder("balls").preset(Preset.YOLO).size(320, 320);
    }

    @ParameterizedTest
    @EnumSource
    void theDemosModelFindsTheBallForEveryKindOfCamera(CameraKind kind) throws URISyntaxException {
        ModelSettings settings = ModelSettings.of(
                        Path.of(Scene.class.getResource("ball.onnx").toURI()).toString())
                .withDetections(DetectionSettings.of(BoxFormat.YOLO));
        try (Model model = Model.open(recipe().model(settings).build(), Place.CPU);
                ModelRunner runner = ModelRunner.start(model, new HostBatchBuffer())) {
            for (int frame = 0; frame < FRAMES; frame++) {
                Scene scene = kind.scene(kind.ordinal() + frame, 4L * frame);
                Tensor tensor = convert(kind.capture("cam", frame, scene).build());
                Inference inference = runner.submit(new ModelInput.OnHost(tensor.shape(), tensor.data()))
                        .join();

                List<Detection> found =
                        Predictions.of(tensor, (Inference.Done) inference).detections();
                assertThat(found).extracting(Detection::label).containsExactly("ball");
                Detection box = found.get(0);
                Region ball = scene.ball();
                var slack = within((float) (3 / tensor.scaleX()));
                assertThat(box.x()).isCloseTo(ball.x(), slack);
                assertThat(box.y()).isCloseTo(ball.y(), slack);
                assertThat(box.x() + box.width()).isCloseTo(ball.x() + ball.width(), slack);
                assertThat(box.y() + box.height()).isCloseTo(ball.y() + ball.height(), slack);
            }
        }
    }

    private static Tensor convert(Frame frame) {
        List<Tensor> tensors = new ArrayList<>();
        ConverterSettings settings = ConverterSettings.of(recipe().build()).withBackend(Backend.CPU);
        try (Converter converter =
                Converter.open(settings, Slot.named("test"), result -> tensors.addAll(result.tensors()))) {
            converter.submit(FrameInput.of(frame));
            converter.drain();
        }
        return tensors.get(0);
    }
}
