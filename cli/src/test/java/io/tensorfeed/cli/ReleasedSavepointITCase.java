package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static io.tensorfeed.cli.Deployment.gray;
import static io.tensorfeed.cli.Deployment.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Undisturbed;
import io.tensorfeed.cli.cluster.VideoClip;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.settings.Backend;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Users upgrade through savepoints, so every released one must stay readable. A release that changes any state adds
 * one: run this class with {@code -Dtensorfeed.test.writeSavepoint=FILE}, and keep the file beside the others.
 */
class ReleasedSavepointITCase extends DeploymentTestBase {
    private static final String WRITE = "tensorfeed.test.writeSavepoint";

    /** Later savepoints also have a video stream in mid-GOP, of whose pictures the decoder holds some back. */
    private static final Set<String> WITHOUT_VIDEO = Set.of("savepoint-1", "savepoint-2");

    private static final VideoClip CLIP = VideoClip.named("b-frames.h264");
    private static final int VIDEO_SENT = 7;
    private static final int VIDEO_HELD = 2;

    @TempDir
    Path directory;

    /** The savepoint names its topics, so each has a name of its own, which is its file's. */
    private String name;

    @ParameterizedTest
    @ValueSource(strings = {"savepoint-1", "savepoint-2", "savepoint-3"})
    void aReleasedSavepointRestoresOffsetsContinuityAndAHalfReadFrame(String file) throws Exception {
        name = file;
        try (InputStream metadata = getClass().getResourceAsStream(file)) {
            Files.copy(metadata, directory.resolve("_metadata"));
        }
        sendWhatCameBefore();
        deployment.send(half(1));
        deployment.send(whole("steady", 2));
        deployment.send(whole("skipping", 5));

        Configuration restore = new Configuration()
                .set(StateRecoveryOptions.SAVEPOINT_PATH, directory.toUri().toString());
        try (RunningJob job = servers.flink.submit(config(1), restore)) {
            List<String> events = new ArrayList<>();
            for (ConsumerRecord<byte[], byte[]> record : deployment.read(name + "-events", 3)) {
                FrameEvent event = FrameEventCodec.decode(record.value());
                events.add(event.streamId() + " " + event.sequence() + " " + event.status() + " "
                        + event.findings().stream()
                                .map(Finding::code)
                                .filter(code -> code.startsWith("SEQUENCE"))
                                .toList());
            }

            assertThat(events)
                    .containsExactly(
                            "large 0 accepted []", "steady 2 accepted []", "skipping 5 accepted [SEQUENCE_GAP]");
            if (!WITHOUT_VIDEO.contains(name)) {
                requireVideoToGoOn(events.size());
            }
        }
    }

    @Test
    @EnabledIfSystemProperty(named = WRITE, matches = ".+")
    void aNewSavepointIsOneFile() throws Exception {
        Path file = Path.of(System.getProperty(WRITE));
        name = file.getFileName().toString();
        sendWhatCameBefore();
        try (RunningJob job = servers.flink.submit(config(2))) {
            // Committed, so the savepoint has no transaction that only this broker knows.
            int events = 4 + VIDEO_SENT - VIDEO_HELD;
            assertThat(deployment.read(name + "-events", events)).hasSize(events);
            Path savepoint = Path.of(URI.create(servers.flink
                    .cluster()
                    .stopWithSavepoint(job.id(), directory.toUri().toString(), false, SavepointFormatType.CANONICAL)
                    .get()));

            assertThat(savepoint.toFile().list()).containsExactly("_metadata");
            Files.copy(savepoint.resolve("_metadata"), file);
        }
    }

    private void sendWhatCameBefore() throws Exception {
        servers.broker.createTopics(List.of(name + "-frames", name + "-tensors", name + "-events"), 1, Map.of());
        deployment.send(whole("steady", 0));
        deployment.send(whole("skipping", 0));
        deployment.send(half(0));
        deployment.send(whole("steady", 1));
        deployment.send(whole("skipping", 1));
        for (int sequence = 0; sequence < VIDEO_SENT && !WITHOUT_VIDEO.contains(name); sequence++) {
            deployment.send(record(CLIP.frame("video", sequence).build()));
        }
    }

    private void requireVideoToGoOn(int earlierTensors) throws Exception {
        List<Frame> frames = LongStream.range(0, CLIP.size())
                .mapToObj(sequence -> CLIP.frame("video", sequence).build())
                .toList();
        for (Frame frame : frames.subList(VIDEO_SENT, frames.size())) {
            deployment.send(record(frame));
        }
        deployment.send(record(CLIP.end("video", frames.size()).build()));

        List<ByteSlice> expected = Undisturbed.results(frames, config(1).converterSettings(Backend.CPU)).stream()
                .skip(VIDEO_SENT - VIDEO_HELD)
                .map(result -> result.tensors().get(0).data())
                .toList();
        assertThat(deployment.read(name + "-tensors", earlierTensors + expected.size()).stream()
                        .skip(earlierTensors))
                .map(record -> TensorCodec.decode(record.value()).data())
                .isEqualTo(expected);
    }

    private JobConfig config(int parallelism) throws Exception {
        String yaml = """
                name: %1$s
                backend: %2$s
                kafka: {bootstrap: '%3$s'}
                topics: {frames: %1$s-frames, tensors: %1$s-tensors, events: %1$s-events}
                delivery: exactly-once
                checkpointInterval: 200ms
                parallelism: %4$d
                """.formatted(name, Servers.BACKEND, servers.broker.bootstrap(), parallelism);
        return ConfigLoader.parse(yaml + AS_IS, directory, Map.of());
    }

    private ProducerRecord<byte[], byte[]> whole(String streamId, long sequence) {
        return record(gray(streamId, sequence, 8, 8).build());
    }

    private ProducerRecord<byte[], byte[]> record(Frame frame) {
        return new ProducerRecord<>(name + "-frames", utf8(frame.streamId()), FrameCodec.encode(frame));
    }

    private ProducerRecord<byte[], byte[]> half(int index) {
        byte[] bytes = whole("large", 0).value();
        byte[] slice = index == 0 ? Arrays.copyOf(bytes, 40) : Arrays.copyOfRange(bytes, 40, bytes.length);
        ProducerRecord<byte[], byte[]> segment = new ProducerRecord<>(name + "-frames", utf8("large"), slice);
        Map.of("id", "first", "index", index, "count", 2, "length", bytes.length)
                .forEach((header, value) ->
                        segment.headers().add("tensorfeed.segment." + header, utf8(value.toString())));
        return segment;
    }
}
