package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static io.tensorfeed.cli.Deployment.gray;
import static io.tensorfeed.cli.Deployment.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.ClientProperties;
import io.tensorfeed.job.sink.RecoveringProducer;
import io.tensorfeed.job.source.FrameSource;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.sink2.Committer.CommitRequest;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.internal.FlinkKafkaInternalProducer;
import org.apache.flink.connector.kafka.sink.internal.KafkaCommitter;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

public class KafkaFaultsITCase extends DeploymentTestBase {
    private static final String SHORT = "short of heap";
    private static final String HUGE = "outgrows the heap";

    /** Runs out of heap at every huge record, and once at a shortage, when the poll has already moved past both. */
    public static final class SmallHeap implements ConsumerInterceptor<byte[], byte[]> {
        private static final Set<String> SHORTAGES_OVER = ConcurrentHashMap.newKeySet();

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            for (ConsumerRecord<byte[], byte[]> record : records) {
                if (record.headers().lastHeader(HUGE) != null
                        || (record.headers().lastHeader(SHORT) != null && SHORTAGES_OVER.add(record.topic()))) {
                    throw new OutOfMemoryError("Java heap space");
                }
            }
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    private String withConsumer(String key, String value) {
        return AS_IS
                + "kafka: {bootstrap: '%s', consumer: {fetch.max.wait.ms: 20, %s: '%s'}}\n"
                        .formatted(servers.broker.bootstrap(), key, value);
    }

    private void sendMarked(String... marks) throws Exception {
        for (int sequence = 0; sequence < marks.length; sequence++) {
            ProducerRecord<byte[], byte[]> record = deployment.record(gray("cam", sequence, 8, 8));
            record.headers().add(marks[sequence], null);
            deployment.send(record);
        }
    }

    private void awaitFailure(String settings) throws Exception {
        try (RunningJob job = deployment.start(settings)) {
            while (true) {
                job.requireAlive();
                Thread.sleep(20);
            }
        }
    }

    @Test
    void aRecordThatOutgrowsTheHeapIsNamedAndQuarantinePassesItAndNothingElse() throws Exception {
        deployment.createTopics(1);
        sendMarked("", SHORT, "", HUGE, HUGE, "");
        String settings = withConsumer("interceptor.classes", SmallHeap.class.getName()) + "delivery: exactly-once\n";
        String line = "quarantine: [\"" + deployment.frames + ":0:3-4\"]";

        assertThatThrownBy(() -> awaitFailure(settings + "checkpointInterval: 1min"))
                .hasStackTraceContaining(line);

        try (RunningJob job = deployment.start(settings + "checkpointInterval: 200ms\n" + line)) {
            assertThat(deployment.events(6))
                    .extracting(
                            event -> event.source().offset(),
                            event -> event.findings().stream()
                                    .anyMatch(finding -> finding.code().equals("QUARANTINED")))
                    .containsExactly(
                            tuple(0L, false),
                            tuple(1L, false),
                            tuple(2L, false),
                            tuple(3L, true),
                            tuple(4L, true),
                            tuple(5L, false));
        }
    }

    @Test
    void aReplayOfVideoPassesWhatIsInQuarantine() throws Exception {
        deployment.createTopics(1);
        sendMarked("", HUGE, "", "");
        JobConfig config = deployment.config(withConsumer("interceptor.classes", SmallHeap.class.getName())
                + "quarantine: '%s:0:1-2'".formatted(deployment.frames));
        List<Long> read = new ArrayList<>();

        FrameSource.archive(config, ClientProperties.consumer(config))
                .reread(
                        deployment.frames,
                        0,
                        new TreeSet<>(List.of(0L, 2L, 3L)),
                        (offset, frame) -> read.add(frame.sequence()));

        assertThat(read).containsExactly(0L, 3L);
    }

    @Test
    void anAddedPartitionIsReadAndADeletedOutputTopicFailsTheJobByName() throws Exception {
        deployment.createTopics(1);
        String settings = withConsumer("partition.discovery.interval.ms", "500")
                + "delivery: exactly-once\ncheckpointInterval: 100ms";
        try (Admin admin = Admin.create(servers.broker.clientProperties());
                RunningJob job = deployment.start(settings)) {
            admin.createPartitions(Map.of(deployment.frames, NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            ProducerRecord<byte[], byte[]> frame = deployment.record(gray("cam", 1, 8, 8));
            deployment.send(new ProducerRecord<>(deployment.frames, 1, frame.key(), frame.value()));
            assertThat(deployment.events(1).get(0).source().partition()).isOne();

            admin.deleteTopics(List.of(deployment.tensors)).all().get();
            deployment.send(gray("cam", 2, 8, 8));

            // The task takes max.block.ms to give up on its transaction, unless the topic comes back.
            ErrorInfo failure;
            while ((failure = servers.flink
                            .cluster()
                            .getArchivedExecutionGraph(job.id())
                            .get()
                            .getFailureInfo())
                    == null) {
                Thread.sleep(20);
            }
            assertThat(failure.getExceptionAsString()).contains("\"" + deployment.tensors + "\" does not exist");
            deployment.createTopic(deployment.tensors, Map.of());
        }
    }

    /** To the brokers, an id that has expired is one that they never had. */
    @Test
    void aSavedTransactionThatTheBrokersHaveForgottenFailsNoRestore() throws Exception {
        KafkaCommittable saved = new KafkaCommittable(1 << 30, (short) 3, deployment.name + "-0-0", null);

        assertThat(restore(connectorsCommitter(), saved)).containsExactly("signalFailedWithUnknownReason");
        assertThat(restore(jobsCommitter(), saved)).containsExactly("signalFailedWithKnownReason");
    }

    @Test
    void aRestoreAbortsTheTransactionThatUsedASavedIdAgain() throws Exception {
        deployment.createTopics(1);
        String id = deployment.name + "-1-0";
        try (Admin admin = Admin.create(servers.broker.clientProperties());
                KafkaProducer<byte[], byte[]> saved = transaction(id)) {
            TransactionDescription was = describe(admin, id);
            KafkaCommittable committable =
                    new KafkaCommittable(was.producerId(), (short) was.producerEpoch(), id, null);
            saved.commitTransaction();
            try (KafkaProducer<byte[], byte[]> successor = transaction(id)) {
                restore(connectorsCommitter(), committable);
                assertThat(describe(admin, id).state()).isEqualTo(TransactionState.ONGOING);

                assertThat(restore(jobsCommitter(), committable)).containsExactly("signalFailedWithKnownReason");
                assertThat(describe(admin, id).state()).isNotEqualTo(TransactionState.ONGOING);
                assertThat(deployment.read(deployment.events, 1)).hasSize(1);
            }
        }
    }

    private KafkaProducer<byte[], byte[]> transaction(String id) throws Exception {
        KafkaProducer<byte[], byte[]> producer = deployment.producer(Map.of("transactional.id", id));
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(deployment.events, utf8("made"))).get();
        return producer;
    }

    private static TransactionDescription describe(Admin admin, String id) throws Exception {
        return admin.describeTransactions(List.of(id)).description(id).get();
    }

    /** Once this one passes too, the job no longer needs its own. */
    private KafkaCommitter connectorsCommitter() {
        return new KafkaCommitter(
                SizeLimit.withSerializers(servers.broker.clientProperties()),
                deployment.name,
                0,
                0,
                true,
                FlinkKafkaInternalProducer::new);
    }

    private KafkaCommitter jobsCommitter() {
        return RecoveringProducer.committer(servers.broker.clientProperties(), deployment.name, 0, 1);
    }

    /** Commits, and returns what Flink was told. An unknown reason fails the job. */
    @SuppressWarnings("unchecked")
    private static List<String> restore(KafkaCommitter committer, KafkaCommittable saved) throws Exception {
        List<String> signals = new ArrayList<>();
        InvocationHandler flink = (proxy, method, arguments) -> switch (method.getName()) {
            case "getCommittable" -> saved;
            case "toString" -> saved.toString();
            default -> signals.add(method.getName());
        };
        try (committer) {
            committer.commit(List.of((CommitRequest<KafkaCommittable>) Proxy.newProxyInstance(
                    CommitRequest.class.getClassLoader(), new Class<?>[] {CommitRequest.class}, flink)));
        }
        return signals;
    }
}
