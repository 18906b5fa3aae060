package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Http;
import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.cli.cluster.VideoClip;
import io.tensorfeed.cli.embedded.EmbeddedBroker;
import io.tensorfeed.cli.embedded.EmbeddedFlink;
import io.tensorfeed.cli.embedded.Loopback;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.settings.Backend;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Live video cameras, Kafka to Kafka and exactly once, on the embedded servers. The system properties are {@code
 * fleet.streams}, {@code fleet.slots}, {@code fleet.seconds}, {@code fleet.startSeconds} (the part of those in which the
 * cameras are switched on), {@code fleet.clip} (an Annex B or MP4 file of whole GOPs), {@code fleet.inSoftware} (how
 * many cameras may be decoded in software on a GPU), {@code fleet.config} (a YAML file with recipes and any tuning) and
 * {@code fleet.folder} (for up to 20 GB of the broker's log). Resident memory is judged only with a fixed heap and
 * {@code -XX:+AlwaysPreTouch}.
 */
@Tag("chaos")
@EnabledOnOs(OS.LINUX)
class FleetITCase {
    private static final int STREAMS = Integer.getInteger("fleet.streams", 4);
    private static final int SLOTS = Integer.getInteger("fleet.slots", 2);
    private static final int SECONDS = Integer.getInteger("fleet.seconds", 12);
    private static final int START_SECONDS = Integer.getInteger("fleet.startSeconds", 2);
    private static final String RECIPES = "recipes: {detector: {preset: yolo, dtype: float16, every: 30}}\n";

    private static final long MIB = 1 << 20;
    private static final long SAMPLE_MILLIS = Math.min(10_000, SECONDS * 1000L / 6);
    /** A shorter run is mostly warm-up, and may lag more. */
    private static final boolean IS_LONG = SECONDS >= 60;

    /** So that no sample is of streams that are ending. */
    private static final int AFTER_LAST_SAMPLE_SECONDS = 2;

    private static final long MOST_LAG_MILLIS = 15_000;

    /** Lag grows while the decoders are made, which is one at a time. */
    private static final long STARTING_MILLIS = 20_000 + 200L * STREAMS;
    /** Not the number of slots, so that one partition holds tensors from several of them. */
    private static final int TENSOR_PARTITIONS = SLOTS + 1;

    /**
     * Sizes are in MiB.
     *
     * @param lagMillis the least in the last half of the interval, since events become visible only at checkpoints
     */
    private record Sample(long lagMillis, long heap, long resident, long gpu) {}

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> work = new ArrayList<>();
    private final List<Sample> samples = new ArrayList<>();
    private final AtomicLong sent = new AtomicLong();
    private volatile long decoders;
    private volatile boolean finished;
    private LiveCameras fleet;
    private FleetAudit audit;

    @Test
    void everyRecordIsAnsweredOnceWithFlatMemoryAndLag() throws Exception {
        String clip = System.getProperty("fleet.clip");
        fleet = new LiveCameras(
                clip == null ? VideoClip.named("b-frames.h264") : VideoClip.read(Path.of(clip)),
                STREAMS,
                START_SECONDS,
                SECONDS + AFTER_LAST_SAMPLE_SECONDS);
        Path folder = Files.createTempDirectory(
                Path.of(System.getProperty("fleet.folder", System.getProperty("java.io.tmpdir"))), "tensorfeed-fleet-");
        Loopback.resolveOwnName(folder);
        try (EmbeddedBroker broker = EmbeddedBroker.start(
                        folder.resolve("kafka"),
                        0,
                        0,
                        Map.of("log.initial.task.delay.ms", "0", "num.network.threads", "8"));
                EmbeddedFlink flink = EmbeddedFlink.start(folder.resolve("flink"), SLOTS)) {
            JobConfig config = config(broker);
            audit = new FleetAudit(fleet, config.converterSettings(Backend.CPU));
            createAndReadTopics(broker, config);
            try (RunningJob job = flink.submit(config)) {
                countDecoders(flink, job);
                long start = System.nanoTime();
                String frames = config.topics().frames().get(0);
                inBackground(() -> fleet.send(broker.clientProperties(), frames, SLOTS, start, sent));
                watch(job, start);
                finished = true;
                for (Future<?> task : work) {
                    task.get();
                }
            } finally {
                threads.shutdownNow();
            }
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
        audit.requireComplete();
        requireFlat();
    }

    private static JobConfig config(EmbeddedBroker broker) throws Exception {
        String file = System.getProperty("fleet.config");
        String own = file == null ? RECIPES : Files.readString(Path.of(file));
        String yaml = """
                backend: %s
                parallelism: %d
                delivery: exactly-once
                """.formatted(TestBackend.NAME, SLOTS)
                + (own.contains("checkpointInterval:") ? "" : "checkpointInterval: 2s\n")
                + (own.contains("kafka:") ? "" : "kafka: {bootstrap: '${BROKER}'}\n")
                + own;
        Path base = file == null ? Path.of(".") : Path.of(file).toAbsolutePath().getParent();
        return ConfigLoader.parse(yaml, base, Map.of("BROKER", broker.bootstrap()));
    }

    /** Reads every event and prediction, and one partition of the tensors. */
    private void createAndReadTopics(EmbeddedBroker broker, JobConfig config) throws Exception {
        List<String> events = List.of(config.topics().events());
        List<String> tensors = topicsOf(config, false);
        List<String> predictions = topicsOf(config, true);
        create(broker, config.topics().frames(), SLOTS, Math.max(2048, 10L * STREAMS));
        create(broker, events, SLOTS, 256);
        create(broker, List.of(config.topics().status()), 1, 256);
        create(broker, tensors, TENSOR_PARTITIONS, 4096);
        create(broker, predictions, SLOTS, 512);
        read(broker, events, SLOTS, record -> audit.event(FrameEventCodec.decode(record)));
        read(broker, predictions, SLOTS, record -> audit.prediction(PredictionCodec.decode(record)));
        read(broker, tensors, STREAMS < 4 * TENSOR_PARTITIONS ? TENSOR_PARTITIONS : 1, record -> {
            audit.tensor(TensorCodec.decode(record));
        });
    }

    private static List<String> topicsOf(JobConfig config, boolean models) {
        return config.recipes().stream()
                .filter(recipe -> (recipe.output().model() != null) == models)
                .map(Recipe::name)
                .map(config::topicOf)
                .distinct()
                .toList();
    }

    private static void create(EmbeddedBroker broker, List<String> topics, int partitions, long mibInAll)
            throws Exception {
        if (!topics.isEmpty()) {
            long bytes = mibInAll * MIB / partitions / topics.size();
            broker.createTopics(
                    topics,
                    partitions,
                    Map.of(
                            "retention.bytes", String.valueOf(bytes),
                            "segment.bytes", String.valueOf(Math.max(16 * MIB, bytes / 8)),
                            "file.delete.delay.ms", "0"));
        }
    }

    private void read(EmbeddedBroker broker, List<String> topics, int partitions, Topics.Reader reader) {
        List<TopicPartition> all = topics.stream()
                .flatMap(topic -> IntStream.range(0, partitions).mapToObj(index -> new TopicPartition(topic, index)))
                .toList();
        if (all.isEmpty()) {
            return;
        }
        inBackground(() -> {
            try (KafkaConsumer<byte[], byte[]> consumer =
                    Topics.consumer(broker.clientProperties(), "read_committed")) {
                consumer.assign(all);
                consumer.seekToBeginning(all);
                while (!finished
                        || consumer.endOffsets(all).entrySet().stream()
                                .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                        reader.accept(record.value());
                    }
                }
            }
        });
    }

    /** Flink refreshes the metrics of its REST API every 10 seconds, so the count can be that old. */
    private void countDecoders(EmbeddedFlink flink, RunningJob job) throws Exception {
        int port = flink.cluster().getRestAddress().get().getPort();
        String vertex = Http.get(port, "/jobs/" + job.id()).at("/vertices/0/id").asText();
        String path = "/jobs/%s/vertices/%s/subtasks/metrics?agg=sum&get=convert.tensorfeed.decoder.%s.videoDecoders"
                .formatted(job.id(), vertex, TestBackend.VIDEO_DECODER);
        inBackground(() -> {
            while (!finished) {
                Thread.sleep(Math.min(SAMPLE_MILLIS, 9_000));
                decoders = Http.get(port, path).at("/0/sum").asLong();
            }
        });
    }

    /** Returns once every record has been answered. */
    private void watch(RunningJob job, long start) throws Exception {
        long leastLag = Long.MAX_VALUE;
        long answered = 0;
        long answeredAt = 0;
        for (long records = fleet.records(); answered < records; ) {
            Thread.sleep(100);
            job.requireAlive();
            for (Future<?> task : work) {
                if (task.isDone()) {
                    task.get();
                }
            }
            long nanos = System.nanoTime() - start;
            long millis = TimeUnit.NANOSECONDS.toMillis(nanos);
            answeredAt = audit.answered() > answered ? millis : answeredAt;
            answered = audit.answered();
            assertThat(millis - answeredAt)
                    .as("ms without an event, with %d of %d records answered", answered, sent.get())
                    .isLessThan(MOST_LAG_MILLIS);
            // Against what is due and not what is sent, so that a broker that holds the cameras up counts as lag.
            long lag = (fleet.due(nanos) - answered) * 1000 / (STREAMS * LiveCameras.FPS);
            long sampleAt = (samples.size() + 1) * SAMPLE_MILLIS;
            leastLag = millis < sampleAt - SAMPLE_MILLIS / 2 ? lag : Math.min(leastLag, lag);
            if (millis >= sampleAt && sampleAt <= SECONDS * 1000L) {
                sample(millis, answered, leastLag);
                leastLag = Long.MAX_VALUE;
            }
        }
    }

    private void sample(long millis, long answered, long lagMillis) throws Exception {
        long sentNow = sent.get();
        System.gc();
        Sample sample = new Sample(
                lagMillis,
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MIB,
                Jvm.residentBytes(ProcessHandle.current().pid()) / MIB,
                GpuMemory.usedBytes() / MIB);
        samples.add(sample);
        System.out.printf(
                "%3d s: sent %d, answered %d, lag %d ms, heap %d MiB, RSS %d MiB, GPU %d MiB, decoders %d%n",
                millis / 1000, sentNow, answered, lagMillis, sample.heap(), sample.resident(), sample.gpu(), decoders);
        assertThat(lagMillis).as("lag in ms").isLessThan(MOST_LAG_MILLIS);
        if (IS_LONG && millis > STARTING_MILLIS && lagMillis > 4000) {
            assertThat(lagMillis - samples.get(samples.size() - 2).lagMillis())
                    .as("ms by which a lag of over 4 s has grown")
                    .isLessThan(1000);
        }
    }

    private void requireFlat() {
        Growth<Sample> growth = new Growth<>(samples)
                .judge("lag in ms", Sample::lagMillis, IS_LONG ? 500 : 3000)
                .judge("GPU MiB, by the driver", Sample::gpu, 64)
                .judge("heap MiB after a collection", Sample::heap, 64);
        if (ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:+AlwaysPreTouch")) {
            growth.judge("resident MiB", Sample::resident, 128);
        }
        growth.requireNone();
    }

    private interface Task {
        void run() throws Exception;
    }

    private void inBackground(Task task) {
        work.add(threads.submit(() -> {
            task.run();
            return null;
        }));
    }
}
