package io.tensorfeed.cli.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Await;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.cli.cluster.VideoClip;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.client.RecordConsumer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** An H.264 camera whose recipe needs a model and a Hugging Face folder from {@code deploy/models}. */
final class CameraWithModel {
    /** Continues the recipes with which a platform's configuration ends. */
    static final String RECIPE = """
              embedder:
                streams: yard-1
                huggingface: ../models/vit
                model: {file: ../models/embedder.onnx, outputs: [embedding]}
            """;

    private CameraWithModel() {}

    /** Call it before the image is built. */
    static void addFiles(Site site) throws IOException {
        Path models = Image.additions(site).resolve("deploy/models");
        Files.writeString(
                Files.createDirectories(models.resolve("vit")).resolve("preprocessor_config.json"),
                "{\"image_processor_type\": \"ViTImageProcessor\"}");
        Files.copy(
                Platform.ROOT.resolve("operators/src/test/resources/io/tensorfeed/model/embedder.onnx"),
                models.resolve("embedder.onnx"));
    }

    static void requireAPredictionForEachPicture(LocalBroker broker) throws Exception {
        VideoClip clip = VideoClip.named("b-frames.h264");
        List<Long> pictures = LongStream.range(0, clip.size()).boxed().toList();
        Frame[] frames = Stream.concat(
                        pictures.stream().map(sequence -> clip.frame("yard-1", sequence)),
                        Stream.of(clip.end("yard-1", clip.size())))
                .map(Frame.Builder::build)
                .toArray(Frame[]::new);

        List<FrameEvent> events = broker.convert(frames);

        assertThat(events).extracting(FrameEvent::status).containsOnly("accepted");
        assertThat(events.subList(0, clip.size()))
                .extracting(FrameEvent::decoder)
                .containsOnly("software");
        List<Prediction> predictions = new ArrayList<>();
        try (RecordConsumer<Prediction> consumer =
                RecordConsumer.predictions(broker.client(), List.of("predictions"))) {
            Await.until("the predictions", () -> {
                predictions.addAll(consumer.poll(Duration.ofMillis(200)));
                return predictions.size() >= clip.size();
            });
        }
        assertThat(predictions).extracting(Prediction::sequence).containsExactlyInAnyOrderElementsOf(pictures);
        assertThat(predictions)
                .flatExtracting(Prediction::outputs)
                .hasSize(clip.size())
                .allMatch(output -> output.shape().equals(List.of(3)));
    }
}
