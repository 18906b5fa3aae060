package io.tensorfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Await;
import io.tensorfeed.cli.cluster.Undisturbed;
import io.tensorfeed.cli.cluster.VideoClip;
import io.tensorfeed.cli.embedded.EmbeddedFlink;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.client.segments.Segments;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import io.tensorfeed.settings.Backend;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Video through the job, across a savepoint that falls inside a GOP. The jobs do not restart, so a failure shows. */
class VideoITCase extends DeploymentTestBase {
    private static final String SETTINGS = """
            recipes: {whole: {fit: none, dtype: uint8}}
            delivery: exactly-once
            checkpointInterval: 200ms
            """;

    /** Both have B-frames, and their second GOP lasts until record 20 or later. Only keyframes pass 1,600 bytes. */
    private static final VideoClip H264 = VideoClip.named("b-frames.h264");

    private static final VideoClip HEVC = VideoClip.named("open-gop.hevc");
    private static final int MID_GOP = 18;
    private static final SizeLimit SPLITS_KEYFRAMES = new SizeLimit(1600, "");

    @TempDir
    Path directory;

    private final List<Source> sent = new ArrayList<>();
    private final Map<TopicPartition, Long> ends = new HashMap<>();

    @Test
    void aRescaleInsideAGopWhoseKeyframeCameInSegmentsChangesNoTensor() throws Exception {
        deployment.createTopics(2);
        send(0, frames(H264, "north", 0, MID_GOP));
        send(1, frames(HEVC, "south", 0, MID_GOP));
        assertThat(ends.values()).as("offsets, with the segments").allMatch(end -> end >= MID_GOP + 2);
        String savepoint = runAndStop();
        assertThat(deployment.events(1)).as("what is not held back").hasSizeLessThan(sent.size());

        send(0, frames(H264, "north", MID_GOP, H264.size()));
        send(1, frames(HEVC, "south", MID_GOP, HEVC.size()));
        send(0, List.of(H264.end("north", H264.size()).build()));
        send(1, List.of(HEVC.end("south", HEVC.size()).build()));
        try (RunningJob job = restore(savepoint, "parallelism: 2")) {
            requireOneAcceptedEventEach();
            List<Tensor> tensors = deployment.tensors(H264.size() + HEVC.size());
            requireUndisturbed(tensors, frames(H264, "north", 0, H264.size()));
            requireUndisturbed(tensors, frames(HEVC, "south", 0, HEVC.size()));
            job.requireAlive();
        }
    }

    @Test
    void aCameraThatDiesInsideAGopPinsNoOffsetAndGetsItsHeldPicturesAfterARestore() throws Exception {
        deployment.createTopics(1);
        send(0, frames(H264, "dead", 0, MID_GOP));
        String savepoint = runAndStop();
        assertThat(deployment.events(1)).as("what is not held back").hasSizeLessThan(MID_GOP);

        try (RunningJob job = restore(savepoint, "video: {idleTimeout: 200ms}")) {
            requireOneAcceptedEventEach();
            requireUndisturbed(deployment.tensors(MID_GOP), frames(H264, "dead", 0, MID_GOP));
            job.requireAlive();
        }
    }

    @Test
    void recordsThatRetentionHasDeletedCostTheRestOfTheirGopAndNoRestart() throws Exception {
        deployment.createTopics(1);
        send(0, frames(H264, "cam", 0, MID_GOP));
        String savepoint = runAndStop();
        int before = deployment.events(1).size();
        try (Admin admin = Admin.create(servers.broker.clientProperties())) {
            RecordsToDelete throughTheKeyframe =
                    RecordsToDelete.beforeOffset(sent.get(14).offset());
            admin.deleteRecords(Map.of(new TopicPartition(deployment.frames, 0), throughTheKeyframe))
                    .all()
                    .get();
        }

        send(0, frames(H264, "cam", MID_GOP, H264.size()));
        send(0, List.of(H264.end("cam", H264.size()).build()));
        try (RunningJob job = restore(savepoint, "")) {
            List<FrameEvent> events = deployment.events(sent.size());

            assertThat(events).extracting(FrameEvent::source).containsExactlyInAnyOrderElementsOf(sent);
            int nextKeyframe = 24;
            assertThat(events.subList(before, nextKeyframe)).isNotEmpty().allSatisfy(event -> {
                assertThat(event.status()).isEqualTo(FrameEvent.DROPPED);
                assertThat(event.findings().get(0).code()).isEqualTo("AWAITING_KEYFRAME");
                assertThat(event.findings().get(0).message()).contains("retention");
            });
            assertThat(events.subList(nextKeyframe, events.size()))
                    .extracting(FrameEvent::status)
                    .containsOnly(FrameEvent.ACCEPTED);
            List<Tensor> tensors = deployment.tensors(before + H264.size() - nextKeyframe);
            requireUndisturbed(tensors.subList(before, tensors.size()), frames(H264, "cam", nextKeyframe, H264.size()));
            job.requireAlive();
        }
    }

    private static List<Frame> frames(VideoClip clip, String streamId, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(sequence -> clip.frame(streamId, sequence).build())
                .toList();
    }

    private void send(int partition, List<Frame> frames) throws Exception {
        for (Frame frame : frames) {
            ProducerRecord<byte[], byte[]> whole = new ProducerRecord<>(
                    deployment.frames, partition, Deployment.utf8(frame.streamId()), FrameCodec.encode(frame));
            List<Source> parts = new ArrayList<>();
            for (ProducerRecord<byte[], byte[]> part : Segments.split(whole, SPLITS_KEYFRAMES)) {
                parts.add(deployment.send(part));
            }
            sent.add(parts.get(0));
            ends.put(
                    new TopicPartition(deployment.frames, partition),
                    parts.get(0).offset() + parts.size());
        }
    }

    /** Stops once the group's offsets have passed all that was sent, which they must do while pictures are held back. */
    private String runAndStop() throws Exception {
        try (RunningJob job = deployment.start(SETTINGS);
                Admin admin = Admin.create(servers.broker.clientProperties())) {
            Await.until("the group's offsets to reach " + ends, () -> {
                job.requireAlive();
                Map<TopicPartition, OffsetAndMetadata> committed = admin.listConsumerGroupOffsets(deployment.name)
                        .partitionsToOffsetAndMetadata()
                        .get();
                return ends.entrySet().stream()
                        .allMatch(end -> committed.get(end.getKey()) != null
                                && committed.get(end.getKey()).offset() == end.getValue());
            });
            String savepoint = servers.flink
                    .cluster()
                    .stopWithSavepoint(job.id(), directory.toUri().toString(), false, SavepointFormatType.CANONICAL)
                    .get();
            servers.flink.cluster().requestJobResult(job.id()).get();
            return savepoint;
        }
    }

    private RunningJob restore(String savepoint, String more) throws Exception {
        return servers.flink.submit(
                deployment.config(SETTINGS + more),
                EmbeddedFlink.noRestarts().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint));
    }

    private void requireOneAcceptedEventEach() throws Exception {
        List<FrameEvent> events = deployment.events(sent.size());
        assertThat(events).allMatch(event -> event.status().equals(FrameEvent.ACCEPTED));
        assertThat(events).extracting(FrameEvent::source).containsExactlyInAnyOrderElementsOf(sent);
    }

    /** The tensors of the frames' stream have the pixels and the order that they have without Kafka and Flink. */
    private void requireUndisturbed(List<Tensor> tensors, List<Frame> frames) throws Exception {
        List<Tensor> expected =
                Undisturbed.results(frames, deployment.config(SETTINGS).converterSettings(Backend.CPU)).stream()
                        .map(result -> result.tensors().get(0))
                        .toList();
        assertThat(tensors)
                .filteredOn(tensor -> tensor.streamId().equals(frames.get(0).streamId()))
                .zipSatisfy(expected, (tensor, right) -> {
                    assertThat(tensor.sequence()).isEqualTo(right.sequence());
                    assertThat(tensor.data()).isEqualTo(right.data());
                });
    }
}
