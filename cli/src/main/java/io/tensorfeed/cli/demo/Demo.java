package io.tensorfeed.cli.demo;

import io.tensorfeed.cli.embedded.EmbeddedBroker;
import io.tensorfeed.cli.embedded.LocalJob;
import io.tensorfeed.cli.embedded.LocalStack;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.cli.media.PacketReader;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.Topics;
import io.tensorfeed.recipe.BoxFormat;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.RecordConsumer;
import io.tensorfeed.settings.Backend;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Sends {@code frames} frames of each camera through a real broker and the real job, and checks what comes back. */
public record Demo(Backend backend, int slots, int frames, PrintWriter out) {
    private static final Topics TOPICS = Topics.DEFAULT;
    private static final String MODEL = "ball.onnx";
    private static final int MODEL_SIDE = 320;
    private static final Duration POLL = Duration.ofMillis(100);

    /** After this long with no record, what is missing counts as lost. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Returns whether every check passed. */
    public boolean run(LocalStack stack, Path picture, PrintWriter err) throws Exception {
        Recipe recipe =
                Recipe.builder("yolo").preset(Preset.YOLO).dtype(Dtype.FLOAT16).build();
        JobConfig config = JobConfig.of(recipe, detector(stack.file(MODEL)))
                .withBackend(backend)
                .withParallelism(slots);
        List<DemoCamera> cameras = DemoCamera.covering(slots, kinds(err));
        DemoReport summary = new DemoReport(out);
        LocalJob local = LocalJob.prepare(stack, config, 0, Map.of(), err);
        EmbeddedBroker broker = local.broker();

        summary.cameras(cameras);
        // The frames wait in the topic, so that the speed is the job's and not that of drawing them.
        DeliveryCheck deliveries = new DeliveryCheck(send(broker, cameras), local.backend());
        ContactSheet sheet = new ContactSheet(cameras);
        Duration elapsed;
        try (RecordConsumer<FrameEvent> events =
                        RecordConsumer.events(broker.clientProperties(), List.of(TOPICS.events()));
                RecordConsumer<Tensor> tensors =
                        RecordConsumer.tensors(broker.clientProperties(), List.of(TOPICS.tensors()));
                RecordConsumer<Prediction> predictions =
                        RecordConsumer.predictions(broker.clientProperties(), List.of(TOPICS.predictions()));
                PixelCheck pixels = new PixelCheck(ConverterSettings.of(recipe))) {
            RunningJob job = local.start();
            long start = System.nanoTime();
            read(events, deliveries::add, deliveries::hasAllEvents, job);
            elapsed = Duration.ofNanos(System.nanoTime() - start);

            Consumer<Tensor> check = tensor -> deliveries.add(tensor).ifPresent(shot -> {
                pixels.problem(shot, tensor).ifPresent(problem -> deliveries.fail(shot, problem));
                if (shot.sequence() == 0) {
                    sheet.draw(shot, tensor);
                }
            });
            read(tensors, check, deliveries::hasListedTensors, job);
            Consumer<Prediction> checkBox =
                    prediction -> deliveries.add(prediction).ifPresent(shot -> {
                        BoxCheck.problem(shot.scene(), prediction).ifPresent(problem -> deliveries.fail(shot, problem));
                        if (shot.sequence() == 0) {
                            sheet.draw(shot, prediction);
                        }
                    });
            read(predictions, checkBox, deliveries::hasListedPredictions, job);
            // Any record that comes after the job has stopped is a duplicate.
            job.close();
            events.poll(POLL).forEach(deliveries::add);
            tensors.poll(POLL).forEach(check);
            predictions.poll(POLL).forEach(checkBox);
        }
        List<String> problems = new ArrayList<>(deliveries.problems());
        if (deliveries.busyPartitions() != slots) {
            problems.add("only " + deliveries.busyPartitions() + " of " + slots + " slots received frames");
        }
        summary.results(deliveries, slots, elapsed);
        summary.line(
                "Kafka",
                deliveries.events().size() + " frames took "
                        + broker.records(TOPICS.frames().get(0)) + " records, and " + deliveries.tensorCount()
                        + " tensors "
                        + broker.records(TOPICS.tensors()));
        summary.verdict(problems);
        Files.write(picture, sheet.png());
        summary.line("Picture", picture + " (each camera's picture with the model's box, and its tensor to the right)");
        return problems.isEmpty();
    }

    /** The recipe that finds the ball. Its model is unpacked to {@code file}. */
    static Recipe detector(Path file) throws IOException {
        try (InputStream model = Objects.requireNonNull(Demo.class.getResourceAsStream(MODEL))) {
            Files.copy(model, file);
        }
        return Recipe.builder("balls")
                .preset(Preset.YOLO)
                .size(MODEL_SIDE, MODEL_SIDE)
                .model(ModelSettings.of(file.toString()).withDetections(DetectionSettings.of(BoxFormat.YOLO)))
                .build();
    }

    static List<CameraKind> kinds(PrintWriter err) {
        List<CameraKind> kinds = new ArrayList<>(List.of(CameraKind.values()));
        try {
            PacketReader.loadLibraries();
        } catch (IOException e) {
            err.println("tensorfeed: leaving out the video cameras: " + e.getMessage());
            kinds.removeIf(CameraKind::isVideo);
        }
        return kinds;
    }

    private Map<Source, DemoRecord> send(EmbeddedBroker broker, List<DemoCamera> cameras)
            throws ExecutionException, InterruptedException {
        Map<Source, DemoRecord> sent = new LinkedHashMap<>();
        try (FrameProducer producer =
                new FrameProducer(broker.clientProperties(), TOPICS.frames().get(0))) {
            for (DemoRecord shot : DemoRecord.script(cameras, frames)) {
                RecordMetadata at =
                        producer.send(shot.camera().streamId(), shot.encoded()).get();
                sent.put(new Source(at.topic(), at.partition(), at.offset()), shot);
            }
        }
        return sent;
    }

    private static <T> void read(RecordConsumer<T> consumer, Consumer<T> each, BooleanSupplier done, RunningJob job)
            throws IOException {
        long lastNews = System.nanoTime();
        while (!done.getAsBoolean() && System.nanoTime() - lastNews < PATIENCE.toNanos()) {
            job.requireAlive();
            for (T record : consumer.poll(POLL)) {
                each.accept(record);
                lastNews = System.nanoTime();
            }
        }
    }
}
