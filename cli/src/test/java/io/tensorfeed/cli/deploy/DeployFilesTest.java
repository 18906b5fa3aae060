package io.tensorfeed.cli.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessSpec;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessUtils;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Where the files in deploy/ must agree with each other, and with the rest of the project. */
class DeployFilesTest {
    private static final long MIB = 1 << 20;

    @ParameterizedTest
    @MethodSource("io.tensorfeed.cli.deploy.Platform#all")
    void theContainerHasRoomForPinnedBuffersSocketsDecodersAndModels(Platform platform) throws Exception {
        JobConfig job = ConfigLoader.load(platform.jobConfig(), Map.of());
        TaskExecutorProcessSpec memory =
                TaskExecutorProcessUtils.processSpecFromConfig(Configuration.fromMap(platform.flink()));
        long slots = memory.getNumSlots();

        assertThat(memory.getTotalProcessMemorySize()).isEqualTo(MemorySize.parse(platform.memory()));
        assertThat(memory.getJvmOverheadSize().getBytes())
                .isGreaterThanOrEqualTo(slots * (job.gpu().maxMemoryBytes() + 384 * MIB)
                        + 512 * MIB
                        + job.video().maxDecoderBytes()
                        + 2048 * MIB);
        assertThat(memory.getTaskOffHeapSize().getBytes()).isGreaterThanOrEqualTo(slots * 128 * MIB);
        assertThat(memory.getTaskHeapSize().getBytes()).isGreaterThanOrEqualTo(slots * 700 * MIB);
    }

    @Test
    void theImageHasTheFlinkThatTheJobIsBuiltFor() throws IOException {
        String version = EnvironmentInformation.getVersion();

        assertThat(Files.readAllLines(Platform.DEPLOY.resolve("Dockerfile")))
                .contains("FROM flink:" + version + "-java17");
        assertThat(Platform.yaml("kubernetes/flink-deployment.yaml")
                        .at("/spec/flinkVersion")
                        .asText())
                .isEqualTo(version.replaceAll("(\\d+)\\.(\\d+).*", "v$1_$2"));
    }

    @Test
    void onKubernetesAFailedStartIsTriedAgainAndATaskManagerFitsEightCores() throws IOException {
        JsonNode spec = Platform.yaml("kubernetes/flink-deployment.yaml").path("spec");

        assertThat(spec.at("/flinkConfiguration/kubernetes.operator.job.restart.failed")
                        .asText())
                .isEqualTo("true");
        assertThat(spec.at("/taskManager/resource/cpu").asInt()).isBetween(1, 7);
    }

    @Test
    void theImageHasTheCudaProviderThatTheManualNames() throws IOException {
        Matcher step =
                Pattern.compile("-Dartifact=\\S+").matcher(Files.readString(Platform.ROOT.resolve("docs/models.md")));

        assertThat(step.find()).isTrue();
        assertThat(Platform.DEPLOY.resolve("Dockerfile")).content().contains(step.group());
    }

    @Test
    void theRunbookHasEveryAlert() throws IOException {
        assertThat(Files.readString(Platform.ROOT.resolve("docs/runbook.md")))
                .contains(Platform.yaml("monitoring/alerts.yaml").findValuesAsText("alert"))
                .contains(Platform.yaml("monitoring/ingest-alerts.yaml").findValuesAsText("alert"));
    }

    @ParameterizedTest
    @CsvSource({
        "compose/ingest/cameras.yaml, compose/tensorfeed.yaml",
        "kubernetes/cameras.yaml, kubernetes/tensorfeed.yaml"
    })
    void ingestReachesTheJobsKafkaAndTopics(String cameras, String job) throws Exception {
        JobConfig ingest = ConfigLoader.loadForIngest(Platform.DEPLOY.resolve(cameras), Map.of(), all -> true)
                .job();

        assertThat(ConfigLoader.load(Platform.DEPLOY.resolve(job), Map.of()))
                .usingRecursiveComparison()
                .comparingOnlyFields("kafka", "topics")
                .ignoringFields("topics.control")
                .isEqualTo(ingest);
    }
}
