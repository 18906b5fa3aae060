package io.tensorfeed.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.BrokerProbe;
import io.tensorfeed.job.kafka.ClientProperties;
import io.tensorfeed.job.sink.OutputTopics;
import io.tensorfeed.settings.Backend;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.checkpoint.CheckpointRetentionPolicy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects to a broker. */
class TensorfeedJobTest {
    private static JobConfig config(String kafka, String rest) throws ConfigException {
        return ConfigLoader.parse(
                "recipes: {yolo: {preset: yolo}}\nkafka: {bootstrap: 'broker.invalid:9092', " + kafka + "}\n" + rest,
                Path.of("."),
                Map.of());
    }

    private static StreamGraph graph(JobConfig config, Configuration flink) throws ConfigException {
        return TensorfeedJob.graph(new StreamExecutionEnvironment(flink), config, Backend.CPU);
    }

    private static StreamGraph graph(JobConfig config) throws ConfigException {
        return graph(config, new Configuration().set(PipelineOptions.GENERIC_TYPES, false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"at-least-once", "exactly-once"})
    void theJobIsOneCheckpointedChainWhoseUidsSavepointsRelyOn(String delivery) throws Exception {
        StreamGraph graph = graph(config("", "parallelism: 3\ndelivery: " + delivery));

        assertThat(graph.getStreamNodes())
                .extracting(StreamNode::getTransformationUID)
                .containsExactlyInAnyOrder(
                        "tensorfeed-source",
                        "tensorfeed-convert",
                        "tensorfeed-sink",
                        "Sink Committer: tensorfeed-sink");
        assertThat(graph.getCheckpointConfig().getCheckpointInterval()).isEqualTo(10_000);
        assertThat(graph.getJobGraph().getVertices())
                .singleElement()
                .satisfies(vertex -> assertThat(vertex.getParallelism()).isEqualTo(3));
    }

    @ParameterizedTest
    @CsvSource({
        ", RETAIN_ON_CANCELLATION",
        "DELETE_ON_CANCELLATION, RETAIN_ON_FAILURE",
        "NO_EXTERNALIZED_CHECKPOINTS, NEVER_RETAIN_AFTER_TERMINATION"
    })
    void aFailedOrCancelledJobKeepsItsCheckpointUnlessFlinkIsToldOtherwise(
            String told, CheckpointRetentionPolicy policy) throws Exception {
        Configuration flink = Configuration.fromMap(
                told == null ? Map.of() : Map.of("execution.checkpointing.externalized-checkpoint-retention", told));

        assertThat(graph(config("", ""), flink)
                        .getJobGraph()
                        .getCheckpointingSettings()
                        .getCheckpointCoordinatorConfiguration()
                        .getCheckpointRetentionPolicy())
                .isEqualTo(policy);
    }

    @Test
    void aClusterThatForbidsChainingIsRefused() {
        Configuration flink = new Configuration().set(PipelineOptions.OPERATOR_CHAINING, false);

        assertThatThrownBy(() -> graph(config("", ""), flink))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(PipelineOptions.OPERATOR_CHAINING.key());
    }

    @ParameterizedTest
    @CsvSource({
        "consumer, isolation.level, read_uncommitted",
        "consumer, enable.auto.commit, true",
        "consumer, auto.offset.reset, latest",
        "consumer, value.deserializer, com.example.Mine",
        "properties, acks, 1",
        "producer, enable.idempotence, false",
        "producer, transactional.id, shared",
        "producer, partitioner.class, org.apache.kafka.clients.producer.RoundRobinPartitioner",
        "producer, partitioner.ignore.keys, true",
        "producer, retries, 0",
        "producer, max.in.flight.requests.per.connection, 6"
    })
    void aPropertyThatWouldBreakAGuaranteeIsRefusedByName(String section, String key, String value) {
        assertThatThrownBy(() -> graph(config(section + ": {" + key + ": " + value + "}", "")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("kafka." + section, key);
    }

    @ParameterizedTest
    @ValueSource(strings = {"linger.ms", "compression.type", "security.protocol", "sasl.login.class", "acks"})
    void aRefusedValueIsNotQuoted(String key) {
        assertThatThrownBy(() -> graph(config("producer: {" + key + ": 'walrus: tusk'}", "")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(key)
                .hasMessageNotContainingAny("walrus", "tusk")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        at-least-once | {control: changes} | frame-events
        at-least-once | {}                 | tensors frame-events
        exactly-once  | {control: changes} | tensors frame-events
        """)
    void aTopicThatApplyMayHaveLeftNeedNotExist(String delivery, String topics, String required) throws Exception {
        assertThat(OutputTopics.of(config("", "delivery: " + delivery + "\ntopics: " + topics))
                        .required())
                .containsExactly(required.split(" "));
    }

    @Test
    void whatTheSinkCarriesDoesNotPrintAPassword() throws Exception {
        assertThat(OutputTopics.of(config("producer: {ssl.key.password: walrus}", "")))
                .asString()
                .contains("frame-events")
                .doesNotContain("walrus");
    }

    @Test
    void oneEndsPropertiesOverrideTheSharedOnesAndTheDefaults() throws Exception {
        JobConfig config = config(
                "properties: {client.id: both, acks: ALL}, producer: {client.id: writer, max.request.size: 90000000}",
                "name: dock");
        Properties consumer = ClientProperties.consumer(config);
        Properties producer = ClientProperties.producer(config);

        assertThat(consumer).containsEntry("client.id", "both").containsEntry("group.id", "dock");
        assertThat(producer).containsEntry("client.id", "writer").containsEntry("buffer.memory", "90000000");
    }

    @Test
    void aTransactionMustOutliveThreeCheckpointIntervals() throws Exception {
        assertThat(graph(config("", "checkpointInterval: 6m"))).isNotNull();
        assertThatThrownBy(() -> graph(config("", "checkpointInterval: 6m\ndelivery: exactly-once")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("transaction.timeout.ms is 900000", "1080000", "checkpointInterval");
    }

    @Test
    void aDeploymentsTransactionalIdsDoNotBeginWithAnothersPrefix() {
        assertThat(ClientProperties.transactionalIdPrefix("dock")).isEqualTo("dock-05debdb8");
        assertThat(ClientProperties.transactionalIdPrefix("dock-2"))
                .doesNotStartWith(ClientProperties.transactionalIdPrefix("dock"));
    }

    @Test
    void aConfigurationWithNoBrokersIsRefused() {
        assertThatThrownBy(() -> graph(ConfigLoader.parse("recipes: {a: {preset: yolo}}", Path.of("."), Map.of())))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("kafka.bootstrap");
    }

    @Test
    void mainTakesItsFileInEitherSpellingAndNothingUnknown() throws Exception {
        assertThat(JobMain.Options.parse("--config", "a.yaml")).isEqualTo(new JobMain.Options(Path.of("a.yaml"), true));
        assertThat(JobMain.Options.parse("--skip-checks", "--config=a.yaml"))
                .isEqualTo(new JobMain.Options(Path.of("a.yaml"), false));
        assertThatThrownBy(() -> JobMain.Options.parse("--config")).hasMessageContaining("needs a file");
        assertThatThrownBy(() -> JobMain.Options.parse("--confg", "a.yaml")).hasMessageContaining("\"--confg\"");
    }

    @Test
    void aLoginInABootstrapAddressIsRefusedWithoutBeingShown() {
        Properties client = new Properties();
        client.setProperty("bootstrap.servers", "user:hunter2@127.0.0.1");
        assertThatThrownBy(() -> BrokerProbe.open(client))
                .hasMessageContaining("sasl.jaas.config")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> graph(config("producer: {bootstrap.servers: 'user:hunter2@127.0.0.1:1'}", "")))
                .hasMessageContaining("sasl.jaas.config")
                .hasMessageNotContaining("hunter2");
    }
}
