package io.tensorfeed.job.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Nothing here connects to a broker. */
class ClientsTest {
    private static Clients clients(String consumer, String bootstrap) throws ConfigException {
        return new Clients(ConfigLoader.parse("""
                recipes: {a: {preset: yolo}}
                kafka:
                  bootstrap: main.invalid:1
                  consumer: {sasl.jaas.config: reader, group.id: job, fetch.min.bytes: 1, %s}
                  producer: {sasl.jaas.config: writer, ssl.protocol: TLSv1.3, linger.ms: 5}
                """.formatted(consumer), Path.of(""), Map.of()), bootstrap);
    }

    @Test
    void onOneClusterAClientLogsInAsTheJobsOwnOfItsKindButJoinsNoGroup() throws Exception {
        Clients clients = clients("", "other.invalid:2 ");

        assertThat(clients.frameProperties())
                .containsEntry("sasl.jaas.config", "writer")
                .containsEntry("bootstrap.servers", "other.invalid:2");
        assertThat(clients.outputProperties())
                .containsEntry("sasl.jaas.config", "reader")
                .doesNotContainKey("group.id");
    }

    @Test
    void onTwoClustersALoginGoesOnlyToItsOwn() throws Exception {
        Clients clients = clients("bootstrap.servers: 'edge.invalid:1'", null);

        assertThat(clients.frameProperties())
                .isEqualTo(
                        Map.of("bootstrap.servers", "edge.invalid:1", "sasl.jaas.config", "reader", "linger.ms", "5"));
        assertThat(clients.outputProperties())
                .isEqualTo(Map.of(
                        "bootstrap.servers", "main.invalid:1",
                        "sasl.jaas.config", "writer",
                        "ssl.protocol", "TLSv1.3",
                        "fetch.min.bytes", "1"));
    }
}
