package io.tensorfeed.cli.demo;

import io.tensorfeed.cli.embedded.EmbeddedBroker;
import io.tensorfeed.cli.embedded.LocalJob;
import io.tensorfeed.cli.embedded.LocalStack;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.Topics;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.RecordConsumer;
import io.tensorfeed.settings.Backend;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Sends the cameras' frames through a real broker and the real job, and checks all that comes back. */
public final class Demo {
    private static final Topics TOPICS = Topics.DEFAULT;
    private static final Duration POLL = Duration.ofMillis(100);

    /** After this long with no record, what is missing counts as lost. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final JobConfig config;
    private final int slots;
    private final List<Camera> cameras;
    private final int frames;
    private final Summary summary;

    /** {@code frames} counts for each camera. */
    public Demo(Backend backend, int slots, int frames, PrintWriter out) {
        Recipe recipe =
                Recipe.builder("yolo").preset(Preset.YOLO).dtype(Dtype.FLOAT16).build();
        this.config = LocalJob.defaultConfig(recipe).withBackend(backend).withParallelism(slots);
        this.slots = slots;
        this.cameras = Camera.covering(slots);
        this.frames = frames;
        this.summary = new Summary(out);
    }

    /** Returns whether every check passed. */
    public boolean run(LocalStack stack, Path picture, PrintWriter err) throws Exception {
        LocalJob local = LocalJob.prepare(stack, config, 0, Map.of(), err);
        EmbeddedBroker broker = local.broker();
        summary.cameras(cameras);
        // The frames wait in the topic, so that the speed is the job's and not that of drawing them.
        Ledger ledger = new Ledger(send(broker), local.backend());
        ContactSheet sheet = new ContactSheet(cameras);
        Duration elapsed;
        try (RecordConsumer<FrameEvent> events =
                        RecordConsumer.events(broker.clientProperties(), List.of(TOPICS.events()));
                RecordConsumer<Tensor> tensors =
                        RecordConsumer.tensors(broker.clientProperties(), List.of(TOPICS.tensors()));
                PixelCheck pixels = new PixelCheck(config.converterSettings(Backend.CPU))) {
            RunningJob job = local.start();
            long start = System.nanoTime();
            read(events, ledger::add, ledger::hasAllEvents, job);
            elapsed = Duration.ofNanos(System.nanoTime() - start);

            Consumer<Tensor> check = tensor -> ledger.add(tensor).ifPresent(shot -> {
                pixels.problem(shot, tensor).ifPresent(problem -> ledger.fail(shot, problem));
                if (shot.sequence() == 0) {
                    sheet.draw(shot, tensor);
                }
            });
            read(tensors, check, ledger::hasListedTensors, job);
            // Whatever is left once the job has stopped is one too many.
            job.close();
            events.poll(POLL).forEach(ledger::add);
            tensors.poll(POLL).forEach(check);
        }
        List<String> problems = new ArrayList<>(ledger.problems());
        if (ledger.busyPartitions() != slots) {
            problems.add("only " + ledger.busyPartitions() + " of " + slots + " slots received frames");
        }
        summary.results(ledger, slots, elapsed);
        summary.line(
                "Kafka",
                ledger.events().size() + " frames took "
                        + broker.records(TOPICS.frames().get(0)) + " records, and " + ledger.tensorCount() + " tensors "
                        + broker.records(TOPICS.tensors()));
        summary.verdict(problems);
        Files.write(picture, sheet.png());
        summary.line("Picture", picture + " (each camera's picture, and its tensor to the right)");
        return problems.isEmpty();
    }

    private Map<Source, Shot> send(EmbeddedBroker broker) throws ExecutionException, InterruptedException {
        Map<Source, Shot> sent = new LinkedHashMap<>();
        try (FrameProducer producer =
                new FrameProducer(broker.clientProperties(), TOPICS.frames().get(0))) {
            for (Shot shot : Shot.script(cameras, frames)) {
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
