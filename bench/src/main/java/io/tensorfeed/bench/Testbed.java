package io.tensorfeed.bench;

import com.fasterxml.jackson.databind.node.TextNode;
import io.tensorfeed.cli.embedded.EmbeddedBroker;
import io.tensorfeed.cli.embedded.EmbeddedFlink;
import io.tensorfeed.cli.embedded.LocalStack;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Spelling;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableIntConsumer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A broker and Flink in this process, with a partition for each slot. */
final class Testbed {
    /** Topics of one run, which go when it ends so that the disk holds only one run's records. */
    record Topic(String name, Properties client) implements AutoCloseable {
        @Override
        public void close() throws ExecutionException, InterruptedException {
            try (Admin admin = Admin.create(client)) {
                admin.deleteTopics(List.of(name)).all().get();
            }
        }
    }

    private static final String STATUS_TOPIC = "status";

    final int slots;
    private final EmbeddedBroker broker;
    private final EmbeddedFlink flink;
    private final Backend backend;
    private final GpuSettings gpu;
    private int topics;

    Testbed(LocalStack stack, Backend backend, int slots, GpuSettings gpu) throws Exception {
        this.broker = stack.startBroker(0);
        broker.createTopics(List.of(STATUS_TOPIC), 1, Map.of());
        this.flink = stack.startFlink(slots);
        this.backend = backend;
        this.slots = slots;
        this.gpu = gpu;
    }

    Topic topic(String role, Map<String, String> settings) throws IOException, InterruptedException {
        Topic topic = new Topic(role + "-" + topics++, broker.clientProperties());
        broker.createTopics(List.of(topic.name()), slots, settings);
        return topic;
    }

    /** Stream ids that Kafka puts on the slot's own partition. */
    List<String> cameras(int slot, int count) {
        return Stream.iterate(0, number -> number + 1)
                .map(number -> "camera-" + number)
                .filter(id -> BuiltInPartitioner.partitionForKey(id.getBytes(StandardCharsets.UTF_8), slots) == slot)
                .limit(count)
                .toList();
    }

    /** Reads committed records from the start. */
    KafkaConsumer<byte[], byte[]> consumer(Topic topic, IntStream partitions) {
        Properties settings = broker.clientProperties();
        settings.putAll(Map.of(
                "isolation.level", "read_committed", "auto.offset.reset", "earliest", "receive.buffer.bytes", "-1"));
        KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(partitions
                .mapToObj(partition -> new TopicPartition(topic.name(), partition))
                .toList());
        return consumer;
    }

    /** Starts the job, or in its place the one that only passes records, and returns once all its slots run. */
    RunningJob start(
            WorkloadData inputs, Delivery delivery, boolean passThrough, Topic frames, Topic answers, Topic events)
            throws Exception {
        String preset = inputs.workload().preset();
        ModelData model = inputs.model();
        JobConfig config = ConfigLoader.parse(
                        String.join(
                                "\n",
                                "name: " + events.name(),
                                "recipes: {" + preset + ": {preset: " + preset + ", dtype: float16, topic: "
                                        + answers.name()
                                        + (model == null ? "" : ", model: " + new TextNode(model.file())) + "}}",
                                "topics: {frames: " + frames.name() + ", events: " + events.name() + ", status: "
                                        + STATUS_TOPIC + "}",
                                "kafka: {bootstrap: \"" + broker.bootstrap() + "\", consumer: {interceptor.classes: "
                                        + StartBarrier.class.getName() + "}}",
                                "gpu: {chunkBytes: " + gpu.chunkBytes() + ", depth: " + gpu.depth() + ", jpegBatch: "
                                        + gpu.jpegBatch() + ", context: " + Spelling.of(gpu.context()) + "}",
                                "delivery: " + Spelling.of(delivery),
                                // Events are counted as frames, so there must be no others.
                                "warnings: {DARK: off, OUT_OF_FOCUS: off, FROZEN_SCENE: off, RATE_LOW: off}",
                                "checkpointInterval: 1s"),
                        Path.of(""),
                        Map.of())
                .withBackend(backend)
                .withParallelism(slots);
        if (!passThrough) {
            return flink.submit(config);
        }
        int tensorBytes = TensorCodec.encodedSize(inputs.expected().get(0));
        return flink.submit(
                PassThrough.graph(new StreamExecutionEnvironment(EmbeddedFlink.noRestarts()), config, tensorBytes));
    }

    /** Runs each task for each slot, all at once, and ends them all if one fails. */
    void forEachSlot(List<FailableIntConsumer<Exception>> tasks) throws ExecutionException, InterruptedException {
        ExecutorService threads = Executors.newCachedThreadPool();
        CompletionService<Integer> running = new ExecutorCompletionService<>(threads);
        try {
            for (FailableIntConsumer<Exception> task : tasks) {
                IntStream.range(0, slots)
                        .forEach(slot -> running.submit(() -> {
                            task.accept(slot);
                            return slot;
                        }));
            }
            for (int count = 0; count < tasks.size() * slots; count++) {
                running.take().get();
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
