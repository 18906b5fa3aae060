package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static io.tensorfeed.cli.Deployment.gray;
import static io.tensorfeed.cli.Deployment.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.configuration.Configuration;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordsITCase extends DeploymentTestBase {
    private static final int LIMIT = 20_000;
    private static final Map<String, String> SMALL = Map.of("max.message.bytes", String.valueOf(LIMIT));
    private static final String UNSPLIT = "segments: {split: false}\n";
    private static final byte[] TRACEPARENT = utf8("00-0123456789abcdef0123456789abcdef-0123456789abcdef-01");

    @Test
    void aLoneFrameOfSeveralMegabytesComesOutWithNoCheckpointToPushIt() throws Exception {
        deployment.createTopics(1);
        try (RunningJob job = deployment.start("recipes: {yolo: {preset: yolo}}\ncheckpointInterval: 24h")) {
            Source source = deployment.send(gray("lone", 7, 2560, 1440));

            assertThat(deployment.events(1)).extracting(FrameEvent::source).containsExactly(source);
            assertThat(deployment.tensors(1).get(0).data().length()).isEqualTo(3 * 640 * 640 * 4);
        }
    }

    @Test
    void everyBadRecordGetsARejectionAndTheJobGoesOn() throws Exception {
        deployment.createTopics(1);
        byte[] sound = deployment.record(gray("cam", 1, 8, 8)).value();
        for (byte[] value : Arrays.asList(null, new byte[0], utf8("{}"), Arrays.copyOf(sound, sound.length - 1))) {
            deployment.send(new ProducerRecord<>(deployment.frames, value));
        }
        deployment.send(gray("cam", 2, 8, 8).data(new byte[63]));
        ProducerRecord<byte[], byte[]> odd = new ProducerRecord<>(deployment.frames, utf8("other"), sound);
        odd.headers().add("traceparent", null);
        deployment.send(odd);

        try (RunningJob job = deployment.start(AS_IS)) {
            assertThat(deployment.events(6))
                    .extracting(RecordsITCase::verdict)
                    .containsExactly(
                            "rejected [UNREADABLE_RECORD]",
                            "rejected [UNREADABLE_RECORD]",
                            "rejected [UNREADABLE_RECORD]",
                            "rejected [UNREADABLE_RECORD]",
                            "rejected [PLANE_OUT_OF_BOUNDS]",
                            "accepted [KEY_MISMATCH]");
            assertThat(deployment.read(deployment.events, 6))
                    .extracting(ConsumerRecord::key)
                    .containsExactly(null, null, null, null, utf8("cam"), utf8("cam"));
            assertThat(deployment.tensors(1)).extracting(Tensor::sequence).containsExactly(1L);
        }
    }

    @Test
    void eachRecipeWritesItsOwnTopicWithTheKeyTheHeadersAndTheTimeOfPublishing() throws Exception {
        String crops = deployment.name + "-crops";
        deployment.createTopics(1);
        deployment.createTopic(crops, Map.of());
        long captured = 1_000_000_000_000L;
        byte[] value = deployment
                .record(gray("dock", 3, 32, 32)
                        .regions(List.of(new Region(0, 0, 8, 8, "a"), new Region(8, 8, 8, 8, "b"))))
                .value();
        ProducerRecord<byte[], byte[]> frame =
                new ProducerRecord<>(deployment.frames, null, captured, utf8("dock"), value);
        frame.headers().add("traceparent", TRACEPARENT).add("private", utf8("not passed on"));
        long before = System.currentTimeMillis();

        try (RunningJob job = deployment.start("""
                recipes:
                  whole: {width: 4, height: 4}
                  parts: {width: 4, height: 4, each: region, topic: %s}
                """.formatted(crops))) {
            deployment.send(frame);

            assertOutput(deployment.read(deployment.tensors, 1), 1, "whole", before);
            assertOutput(deployment.read(crops, 2), 2, "parts", before);
            assertOutput(deployment.read(deployment.events, 1), 1, null, before);
            assertThat(TensorCodec.decode(deployment.read(crops, 2).get(1).value()))
                    .extracting(Tensor::regionId, Tensor::captureTimeMicros)
                    .containsExactly("b", captured * 1000);
        }
    }

    private static void assertOutput(
            List<ConsumerRecord<byte[], byte[]>> records, int count, String recipe, long notBefore) {
        assertThat(records).hasSize(count).allSatisfy(record -> {
            assertThat(record.key()).isEqualTo(utf8("dock"));
            assertThat(record.timestamp()).isBetween(notBefore, System.currentTimeMillis());
            assertThat(record.headers().lastHeader("traceparent").value()).isEqualTo(TRACEPARENT);
            assertThat(record.headers()).hasSize(recipe == null ? 1 : 2);
            if (recipe != null) {
                assertThat(record.headers().lastHeader("tensorfeed.recipe").value())
                        .isEqualTo(utf8(recipe));
            }
        });
    }

    /** One record that the guard let through and the broker refused would fail the job. */
    @ParameterizedTest
    @ValueSource(strings = {"producer", "gzip"})
    void tensorsOnEitherSideOfTheTopicsLimitAreWrittenOrRejectedButNeverRefused(String compression) throws Exception {
        deployment.createTopic(deployment.frames, Map.of());
        deployment.createTopic(deployment.events, Map.of());
        deployment.createTopic(
                deployment.tensors,
                Map.of("max.message.bytes", String.valueOf(LIMIT), "compression.type", compression));
        int count = 0;
        for (int width = 10; width < 110; width++, count++) {
            // A hundred noisy frames, ten bytes apart, from under the limit to over it.
            byte[] noise = new byte[(1890 + width) * 10];
            new Random(width).nextBytes(noise);
            deployment.send(gray("cam", width, 1890 + width, 10).data(noise));
        }
        try (RunningJob job = deployment.start(AS_IS + UNSPLIT)) {
            List<FrameEvent> events = deployment.events(count);
            List<String> verdicts = events.stream().map(RecordsITCase::verdict).toList();
            int accepted = verdicts.lastIndexOf("accepted []") + 1;

            assertThat(verdicts).isSorted().containsOnly("accepted []", "rejected [TOO_LARGE]");
            assertThat(deployment.tensors(accepted)).hasSize(accepted);
            Finding error = events.get(accepted).findings().get(0);
            assertThat(error.recipe()).isEqualTo("same");
            assertThat(error.actual()).isGreaterThan(error.expected());
            assertThat(error.message())
                    .contains(error.actual() + " bytes", "max.message.bytes of the topic " + deployment.tensors);
            job.requireAlive();
        }
    }

    @Test
    void aFrameWithOneTensorTooLargeForTheProducerGetsNoneOfItsTensors() throws Exception {
        deployment.createTopics(1);
        deployment.send(gray("cam", 1, 400, 400));
        deployment.send(gray("cam", 2, 8, 8));
        try (RunningJob job = deployment.start("""
                kafka: {bootstrap: '%s', producer: {max.request.size: 100000}}
                segments: {split: false}
                recipes: {small: {width: 4, height: 4}, full: {fit: none}}
                """.formatted(servers.broker.bootstrap()))) {
            FrameEvent rejection = deployment.events(2).get(0);

            assertThat(verdict(rejection)).isEqualTo("rejected [TOO_LARGE]");
            assertThat(rejection.tensors()).isEmpty();
            assertThat(rejection.findings().get(0).message()).contains("100000", "max.request.size");
            assertThat(deployment.tensors(2)).extracting(Tensor::sequence).containsExactly(2L, 2L);
        }
    }

    @Test
    void aHugeHeaderKeyOrAttributeCannotMakeTheRejectionTooLargeAsWell() throws Exception {
        deployment.createTopic(deployment.frames, Map.of());
        deployment.createTopic(deployment.tensors, SMALL);
        deployment.createTopic(deployment.events, SMALL);
        ProducerRecord<byte[], byte[]> traced = deployment.record(gray("cam", 1, 8, 8));
        ProducerRecord<byte[], byte[]> unreadable = new ProducerRecord<>(deployment.frames, utf8("junk"));
        for (ProducerRecord<byte[], byte[]> record : List.of(traced, unreadable)) {
            record.headers().add("traceparent", new byte[2 * LIMIT]);
            deployment.send(record);
        }
        deployment.send(gray("cam", 2, 8, 8).attributes(Map.of("note", "n".repeat(2 * LIMIT))));
        deployment.send(gray("\u20ac".repeat(LIMIT), 3, 8, 8));
        deployment.send(new ProducerRecord<>(
                deployment.frames,
                new byte[2 * LIMIT],
                deployment.record(gray("cam", 4, 8, 8)).value()));

        try (RunningJob job = deployment.start(AS_IS + "limits: {maxStreamIdBytes: 65536}")) {
            List<FrameEvent> events = deployment.events(5);

            assertThat(events)
                    .extracting(RecordsITCase::verdict)
                    .containsExactly(
                            "rejected [TOO_LARGE]",
                            "rejected [UNREADABLE_RECORD, TOO_LARGE]",
                            "rejected [TOO_LARGE]",
                            "rejected [TOO_LARGE]",
                            "accepted [KEY_MISMATCH]");
            assertThat(events.get(0).findings().get(0).message()).contains("40000 bytes of them its traceparent");
            assertThat(deployment.tensors(1)).extracting(Tensor::sequence).containsExactly(4L);
            job.requireAlive();
        }
    }

    @Test
    void loweringATopicsLimitUnderARunningJobCostsARestartAndNoLoop() throws Exception {
        deployment.createTopics(1);
        try (RunningJob job = servers.flink.submit(deployment.config(AS_IS + UNSPLIT), new Configuration());
                Admin admin = Admin.create(servers.broker.clientProperties())) {
            ConfigEntry limit = new ConfigEntry("max.message.bytes", String.valueOf(LIMIT));
            ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, deployment.tensors);
            admin.incrementalAlterConfigs(Map.of(topic, List.of(new AlterConfigOp(limit, AlterConfigOp.OpType.SET))))
                    .all()
                    .get();
            // The broker applies metadata in order, so it knows the limit once it knows a later topic.
            deployment.createTopic(deployment.name + "-later", Map.of());
            deployment.send(gray("cam", 1, 200, 200));
            deployment.send(gray("cam", 2, 8, 8));

            while (deployment.events(1).stream()
                    .noneMatch(event -> verdict(event).equals("rejected [TOO_LARGE]"))) {
                Thread.sleep(100);
            }
            assertThat(deployment.tensors(1)).extracting(Tensor::sequence).containsOnly(2L);
        }
    }

    /** Without the warnings about pixels and continuity, which these flat and scattered frames earn. */
    private static String verdict(FrameEvent event) {
        return event.status() + " "
                + event.findings().stream()
                        .filter(finding -> finding.severity().equals(Finding.ERROR)
                                || finding.code().equals("KEY_MISMATCH"))
                        .map(Finding::code)
                        .toList();
    }
}
