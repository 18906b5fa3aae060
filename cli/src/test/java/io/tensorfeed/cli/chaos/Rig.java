package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Await;
import io.tensorfeed.cli.cluster.Broker;
import io.tensorfeed.cli.cluster.ClusterJob;
import io.tensorfeed.cli.cluster.FlinkCluster;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.cli.cluster.VideoClip;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Spelling;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A broker at its default limits, a cluster, cameras that send, and at the end the audit. */
final class Rig implements AutoCloseable {
    static final String FRAMES = "frames";

    private static final String NAME = "chaos";
    private static final String TENSORS = "tensors";
    private static final String EVENTS = "frame-events";
    private static final String PREDICTIONS = "predictions";

    /** A detector, and a second model on its boxes. Its lines belong under {@code recipes}. */
    private static final String TWO_STAGES = """
          boxes: {preset: yolo, width: 64, height: 64, streams: video-*, model: {file: '%s', detections: yolo}}
          looks: {width: 16, height: 16, each: region, regions: boxes, streams: video-*, model: {file: '%s', outputs: embedding}}
        """.formatted(model("colours.onnx"), model("embedder.onnx"));

    /** With 0 no video stream can resume inside a GOP, which shows that the audit can fail. */
    private static final int MAX_REPLAY_RECORDS = Integer.getInteger("chaos.maxReplayRecords", 100);

    final Broker broker;
    final FlinkCluster flink;
    private final Site site;
    private final Delivery delivery;
    private final String producerProperties;
    private final Feed feed;
    private String recipes = Camera.RECIPES;
    private final List<ProbedTaskManager> taskManagers = new ArrayList<>();

    Rig(Site site, Delivery delivery, Map<String, String> flinkSettings) throws Exception {
        this(site, delivery, flinkSettings, "");
    }

    Rig(Site site, Delivery delivery, Map<String, String> flinkSettings, String producerProperties) throws Exception {
        this.producerProperties = producerProperties;
        this.site = site;
        this.delivery = delivery;
        flink = FlinkCluster.start(site, flinkSettings);
        broker = Broker.start(site);
        feed = new Feed(broker.clientProperties());
    }

    ProbedTaskManager startTaskManager(String... jvmOptions) throws IOException {
        taskManagers.add(ProbedTaskManager.start(site, flink, jvmOptions));
        return taskManagers.get(taskManagers.size() - 1);
    }

    /** Makes the topics, and starts two cameras of each kind. Large ones share a partition, and so interleave. */
    void startCameras(long seed, int partitions, Camera.Kind... kinds) throws Exception {
        broker.createTopics(List.of(FRAMES, TENSORS, EVENTS, PREDICTIONS, "stream-status"), partitions, Map.of());
        ConverterSettings settings = converterSettings();
        Random seeds = new Random(seed);
        int cameras = 0;
        for (Camera.Kind kind : kinds) {
            for (int number = 1; number <= 2; number++) {
                feed.add(
                        new Camera(kind, Spelling.of(kind) + "-" + number, seeds.nextLong(), settings),
                        kind == Camera.Kind.LARGE ? 0 : cameras++ % partitions);
            }
        }
    }

    /** Adds a video camera, with models, to each of the partitions that {@link #startCameras} has made. */
    void startVideoCameras(int partitions) throws Exception {
        recipes = Camera.RECIPES + TWO_STAGES;
        for (int partition = 0; partition < partitions; partition++) {
            VideoClip clip = VideoClip.named(VideoCamera.CLIPS.get(partition % VideoCamera.CLIPS.size()));
            feed.add(new VideoCamera("video-" + partition, clip, converterSettings()), partition);
        }
    }

    /** How often, in all TaskManagers, video streams have been resumed between two entry points. */
    long replays() {
        return taskManagers.stream().mapToLong(ProbedTaskManager::replays).sum();
    }

    private ConverterSettings converterSettings() throws Exception {
        return ConfigLoader.parse(yaml(1), Path.of("."), Map.of()).converterSettings(Backend.CPU);
    }

    private String yaml(int parallelism) {
        return """
                name: %s
                backend: %s
                gpu: {context: %s}
                delivery: %s
                parallelism: %d
                checkpointInterval: 700ms
                segments: {timeout: 10min}
                video: {idleTimeout: 10min, maxReplayRecords: %d}
                kafka: {bootstrap: '%s', producer: {%s}}
                """.formatted(
                                NAME,
                                TestBackend.NAME,
                                TestBackend.CONTEXT,
                                Spelling.of(delivery),
                                parallelism,
                                MAX_REPLAY_RECORDS,
                                broker.bootstrap(),
                                producerProperties)
                + recipes;
    }

    private static String model(String name) {
        return URI.create(Rig.class.getResource("/io/tensorfeed/model/" + name).toString())
                .getPath();
    }

    ClusterJob submit(int parallelism, String... options) throws Exception {
        return flink.submit(yaml(parallelism), options);
    }

    /** Returns once the cameras have sent this many more records, and the job has published them. */
    void run(ClusterJob job, int records) throws Exception {
        int target = feed.sent().size() + records;
        Await.until("the cameras to send", () -> feed.sent().size() >= target);
        awaitPassed(job, feed.sent());
    }

    /** Stops the cameras, and returns once the job has published all that they sent. */
    void catchUp(ClusterJob job) throws Exception {
        awaitPassed(job, feed.stop());
    }

    /** By offsets and not by events, so that a lost frame fails the audit and not a wait. */
    private void awaitPassed(ClusterJob job, Map<Source, Sent> sent) throws Exception {
        try (Admin admin = Admin.create(broker.clientProperties())) {
            Await.until("the job to catch up", () -> {
                job.requireAlive();
                return hasPassed(admin, sent);
            });
        }
        // The source commits its offsets before the sink commits its transaction.
        job.awaitCheckpoint();
    }

    Audit finish(ClusterJob job) throws Exception {
        catchUp(job);
        job.stopWithSavepoint();
        return audit();
    }

    /** Fails unless the topics hold what is promised. The job must have ended. */
    Audit audit() throws Exception {
        Map<Source, Sent> sent = feed.stop();
        Audit audit = new Audit(sent, delivery == Delivery.EXACTLY_ONCE);
        audit.segments(
                Topics.readAll(broker.clientProperties(), EVENTS, bytes -> audit.event(FrameEventCodec.decode(bytes))));
        Topics.Segments segments =
                Topics.readAll(broker.clientProperties(), TENSORS, bytes -> audit.tensor(TensorCodec.decode(bytes)));
        audit.segments(segments);
        Topics.readAll(
                broker.clientProperties(), PREDICTIONS, bytes -> audit.prediction(PredictionCodec.decode(bytes)));
        long drains = taskManagers.stream().mapToLong(ProbedTaskManager::drains).sum();
        System.out.printf(
                "%s on %s, from %s: %s; %d tensors came in segments; %d barriers found frames in flight%n",
                Spelling.of(delivery), TestBackend.NAME, flink.distribution(), audit, segments.joined(), drains);
        assertThat(audit.verdict()).as("broken promises").isEmpty();
        assertThat(drains).as("barriers that found frames in flight").isPositive();
        return audit;
    }

    private static boolean hasPassed(Admin admin, Map<Source, Sent> sent)
            throws ExecutionException, InterruptedException {
        Map<TopicPartition, OffsetAndMetadata> committed = admin.listConsumerGroupOffsets(NAME)
                .partitionsToOffsetAndMetadata()
                .get();
        return sent.keySet().stream().allMatch(source -> {
            OffsetAndMetadata at = committed.get(new TopicPartition(source.topic(), source.partition()));
            return at != null && at.offset() > source.offset();
        });
    }

    @Override
    public void close() {
        feed.close();
    }
}
