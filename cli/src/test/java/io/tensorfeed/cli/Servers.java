package io.tensorfeed.cli;

import io.tensorfeed.cli.embedded.EmbeddedBroker;
import io.tensorfeed.cli.embedded.EmbeddedFlink;
import io.tensorfeed.cli.embedded.Loopback;
import io.tensorfeed.cli.embedded.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * The broker and Flink cluster that the ITCases share. The broker's second listener asks for a login. Flink must be on
 * the JVM's own class path: start JUnit's console launcher with {@code java -cp}, and not with its own option.
 */
final class Servers implements AutoCloseable {
    /** "cpu" or "cuda": what the jobs run on, and what every event must name. */
    static final String BACKEND =
            System.getProperty("tensorfeed.test.backend", "cpu").strip().toLowerCase(Locale.ROOT);

    static final String PASSWORD = "quince-Tr0mbone";
    static final String PLAIN_LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";

    final Path directory = Files.createTempDirectory("tensorfeed-test-");
    final EmbeddedBroker broker;
    final EmbeddedFlink flink;
    private final int saslPort;

    /** Hands the servers to a test. They last as long as the JVM, since Maven starts JUnit anew for each class. */
    static final class Shared implements ParameterResolver {
        private static Servers running;

        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == Servers.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            if (running == null) {
                running = Failable.get(Servers::new);
                Runtime.getRuntime().addShutdownHook(new Thread(() -> Failable.run(running::close)));
            }
            return running;
        }
    }

    Servers() throws Exception {
        Loopback.resolveOwnName(directory);
        saslPort = Loopback.freePort();
        // The user "owner" may do anything, and "guest" only what a test grants.
        broker = EmbeddedBroker.start(
                directory.resolve("kafka"),
                0,
                saslPort,
                Map.of(
                        "sasl.enabled.mechanisms",
                        "PLAIN",
                        "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                        PLAIN_LOGIN + " user_owner=\"" + PASSWORD + "\" user_guest=\"" + PASSWORD + "\";",
                        "authorizer.class.name",
                        "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users",
                        "User:ANONYMOUS;User:owner"));
        flink = EmbeddedFlink.start(directory.resolve("flink"), 4);
    }

    /** Returns the savepoint's path, once the job has ended. */
    String stopWithSavepoint(RunningJob job, Path folder) throws Exception {
        String path = flink.cluster()
                .stopWithSavepoint(job.id(), folder.toUri().toString(), false, SavepointFormatType.CANONICAL)
                .get();
        flink.cluster().requestJobResult(job.id()).get();
        return path;
    }

    String loginAddress() {
        return Loopback.HOST + ":" + saslPort;
    }

    /** The configuration's kafka section for logging in. */
    String login(String user, String password) {
        return """
                kafka:
                  bootstrap: %s
                  properties:
                    security.protocol: SASL_PLAINTEXT
                    sasl.mechanism: PLAIN
                    sasl.jaas.config: '%s username="%s" password="%s";'
                """.formatted(loginAddress(), PLAIN_LOGIN, user, password);
    }

    @Override
    public void close() throws IOException {
        flink.close();
        broker.close();
        FileUtils.deleteDirectory(directory.toFile());
    }
}
