package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static io.tensorfeed.cli.Deployment.noise;
import static io.tensorfeed.cli.Deployment.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cli.embedded.EmbeddedBroker;
import io.tensorfeed.cli.embedded.Loopback;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.StartupChecks;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.client.RecordConsumer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Frames on a small broker that demands SASL over TLS, outputs on another, and a registry with a token over TLS. */
class LoginITCase extends DeploymentTestBase {
    private static final String CAMERA_PASSWORD = "marmot-Ukulele";
    private static final String TOKEN = "heron.Glockenspiel";
    private static final String STORE_PASSWORD = "throwaway";
    private static final Map<String, String> SECRETS =
            Map.of("IN", CAMERA_PASSWORD, "OUT", Servers.PASSWORD, "TOKEN", TOKEN);

    @TempDir
    Path directory;

    @Test
    void sendAndTheJobLogInToEachClusterWithItsOwnLogin() throws Exception {
        Path store = directory.resolve("server.p12");
        SSLContext tls = selfSigned(store, directory.resolve("ca.pem"));
        int port = Loopback.freePort();
        Map<String, String> secured = new HashMap<>(EmbeddedBroker.DEFAULT_LIMITS);
        secured.putAll(Map.of(
                "ssl.keystore.location",
                store.toString(),
                "ssl.keystore.password",
                STORE_PASSWORD,
                "sasl.enabled.mechanisms",
                "PLAIN",
                "listener.name.sasl_ssl.plain.sasl.jaas.config",
                Servers.PLAIN_LOGIN + " user_camera=\"" + CAMERA_PASSWORD + "\";"));
        try (EmbeddedBroker edge = EmbeddedBroker.start(directory.resolve("kafka"), 0, port, secured);
                RegistryStandIn registry = new RegistryStandIn("Bearer " + TOKEN, tls)) {
            edge.createTopics(List.of(deployment.frames), 1, Map.of());
            servers.broker.createTopics(List.of(deployment.tensors, deployment.events), 1, Map.of());
            Path file = Files.writeString(directory.resolve("job.yaml"), yaml(port, registry.url()));
            JobConfig config = ConfigLoader.load(file, SECRETS);

            assertThat(StartupChecks.run(config, 1)).isEmpty();
            assertRefused(file, "${IN}", "walrus", "cannot log in");
            assertRefused(file, ", ca: ca.pem", "", "not trusted");

            ByteSlice pixels = noise("gate", 1, 1500, 1000).build().data();
            send(file, pixels);
            assertThat(edge.records(deployment.frames)).isEqualTo(2);
            try (RunningJob job = servers.flink.submit(config);
                    RecordConsumer<Tensor> tensors =
                            new Clients(config, null).tensors(List.of(deployment.tensors), "topic", Map.of())) {
                assertThat(take(tensors, 1)).extracting(Tensor::data).containsExactly(pixels);
            }
            assertThat(registry.subjects()).contains(deployment.frames + "-value");
        }
    }

    private String yaml(int port, String registry) {
        return deployment.yaml(AS_IS
                + """
                delivery: exactly-once
                checkpointInterval: 200ms
                registry: {url: '%s', token: '${TOKEN}', write: register, ca: ca.pem}
                kafka:
                  properties: {sasl.mechanism: PLAIN}
                  consumer:
                    bootstrap.servers: %s:%d
                    security.protocol: SASL_SSL
                    ssl.truststore.type: PEM
                    ssl.truststore.location: '%s'
                    sasl.jaas.config: %s username="camera" password="${IN}";
                  producer:
                    bootstrap.servers: %s
                    security.protocol: SASL_PLAINTEXT
                    sasl.jaas.config: %s username="owner" password="${OUT}";
                """.formatted(
                                registry,
                                Loopback.HOST,
                                port,
                                directory.resolve("ca.pem"),
                                Servers.PLAIN_LOGIN,
                                servers.loginAddress(),
                                Servers.PLAIN_LOGIN));
    }

    private void assertRefused(Path file, String right, String wrong, String message) throws Exception {
        JobConfig config = ConfigLoader.parse(Files.readString(file).replace(right, wrong), directory, SECRETS);
        assertThatThrownBy(() -> StartupChecks.run(config, 1))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    private void send(Path config, ByteSlice pixels) throws Exception {
        Files.write(directory.resolve("gate.raw"), pixels.toArray());
        Path list = Files.writeString(directory.resolve("frames.jsonl"), """
                {"streamId": "gate", "sequence": 1, "format": "gray8", "width": 1500, "height": 1000, "file": "gate.raw"}
                """);
        try (Child send = new Child(
                directory,
                Child.classPath(),
                SECRETS,
                "-Dorg.slf4j.simpleLogger.log.org.apache.kafka=debug",
                Main.class.getName(),
                "send",
                list.toString(),
                "--config",
                config.toString())) {
            assertThat(send.awaitExit()).as(send.output()).isZero();
            assertThat(send.output()).contains("SASL_SSL").doesNotContain(CAMERA_PASSWORD, Servers.PASSWORD, TOKEN);
        }
    }

    /** Makes a key for loopback, and writes its certificate as PEM. */
    private SSLContext selfSigned(Path store, Path pem) throws Exception {
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "server",
                        "-dname",
                        "CN=loopback",
                        "-ext",
                        "san=ip:" + Loopback.HOST,
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("keytool.log").toFile())
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
        String body = Base64.getMimeEncoder()
                .encodeToString(keys.getCertificate("server").getEncoded());
        Files.writeString(pem, "-----BEGIN CERTIFICATE-----\n" + body + "\n-----END CERTIFICATE-----\n");
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, STORE_PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        return tls;
    }
}
