package io.tensorfeed.job.config;

import static io.tensorfeed.job.config.Configs.RECIPES;
import static io.tensorfeed.job.config.Configs.parse;
import static io.tensorfeed.job.config.Configs.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaSectionTest {
    private static final String PROPERTIES = RECIPES + "kafka:\n  properties:\n    ";

    @Test
    void propertiesPassThroughAsTheyAreTyped() throws ConfigException {
        assertThat(parse(RECIPES + """
                        kafka:
                          bootstrap: ["a:1", "b:2"]
                          properties: {ssl.key.password: 007, ssl.endpoint.identification.algorithm: ""}
                          consumer: {check.crcs: no}
                          producer: {linger.ms: 1e3}
                        """).kafka())
                .isEqualTo(new KafkaSettings(
                        "a:1,b:2",
                        Map.of("ssl.key.password", "007", "ssl.endpoint.identification.algorithm", ""),
                        Map.of("check.crcs", "no"),
                        Map.of("linger.ms", "1e3")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ${USER}                   | ann
        a ${USER}${USER} $5 {x}   | a annann $5 {x}
        ${USER:-bob}              | ann
        ${UNSET:-host:9092}       | host:9092
        ${EMPTY:-bob}             | bob
        a${EMPTY}${UNSET:-}b      | ab
        ${UNSET:-${USER}}         | ann
        ${USER:-${UNSET:-}}       | ann
        a$${b $$ $$${USER}        | a${b $$ $${USER}
        ${TRICKY}                 | $1\\${USER}
        $${USER}                  | ${USER}
        ${file:/run/secrets:key}  | ${file:/run/secrets:key}
        ${env:USER}               | ${env:USER}
        ${file:/home/${USER}:key} | ${file:/home/ann:key}
        """)
    void variablesAreFilledInAndKafkasOwnAreLeft(String typed, String expected) throws ConfigException {
        Map<String, String> environment = Map.of("USER", "ann", "EMPTY", "", "TRICKY", "$1\\${USER}");
        assertThat(ConfigLoader.parse(PROPERTIES + "p: " + typed, Path.of(""), environment)
                        .kafka()
                        .properties())
                .isEqualTo(Map.of("p", expected));
    }

    @Test
    void anUnsetVariableIsNamedUnlessKafkaIsNotNeeded(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("c.yaml"), PROPERTIES + "p: ${TOKEN}\n  bootstrap: ${HOSTS}");
        assertThatThrownBy(() -> ConfigLoader.load(file, Map.of("HOSTS", "a:1")))
                .hasMessageContainingAll(":4:", "TOKEN is not set");
        assertThat(ConfigLoader.loadWithoutKafka(file)).isEqualTo(parse(RECIPES));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "p: \"hunter2",
                "p: *hunter2",
                "p: &hunter2",
                "p: !hunter2",
                "p: !hunter2!x y",
                "p: @hunter2",
                "p: |hunter2",
                "p: \"\\hunter2\"",
                "p: \"\\Uhunter22\"",
                "p: hunter2: x",
                "p: hunter2\u0001",
                "p: {hunter2}",
                "p: [[hunter2]]",
                "p: ${hunter2",
                "p: ${hunter2!}",
                "p=hunter2",
                "p=hunter2: x",
                "{p: x,hunter2}",
                "p: hunter2\n    p: hunter2",
                "p: x\n  hunter2: x",
                "p: x\n  p=hunter2: x",
                "p: x\np=hunter2: x",
                "p: x\npassword: hunter2"
            })
    void aMessageGivesTheLineButNeverTheSecret(String typed) {
        assertThat(refusal(PROPERTIES + typed))
                .matches("configuration:[345]: .*")
                .doesNotContain("hunter2");
    }

    @Test
    void toStringShowsNoValues() throws ConfigException {
        String yaml = PROPERTIES + "a.key: hunter2\n  consumer: {b: hunter2}\n  producer: {c: hunter2}\n"
                + "  bootstrap: hunter2@host:1";
        assertThat(parse(yaml).toString()).contains("a.key").doesNotContain("hunter2");
    }

    @Test
    void aMisplacedKeyIsPointedToItsPlace() {
        assertThat(refusal(RECIPES + "kafka: {bootstrap.servers: a}")).contains("did you mean bootstrap?");
        assertThat(refusal(RECIPES + "kafka: {security.protocol: SSL}")).contains("under properties");
    }

    @Test
    void aPasswordReachesKafkaAsItIsWhateverItHolds() throws ConfigException {
        String yaml =
                PROPERTIES + "sasl.jaas.config: M required password=\"${SECRET}\";\n    ssl.key.password: ${SECRET}";
        Map<String, String> properties = ConfigLoader.parse(yaml, Path.of(""), Map.of("SECRET", "a\\b\"c\n"))
                .kafka()
                .properties();
        assertThat(properties.get("ssl.key.password")).isEqualTo("a\\b\"c");
        JaasContext login = JaasContext.loadClientContext(
                Map.of("sasl.jaas.config", new Password(properties.get("sasl.jaas.config"))));
        assertThat(login.configurationEntries().get(0).getOptions().get("password"))
                .isEqualTo("a\\b\"c");
    }

    @Test
    void aPropertyThatACommandDropsNeedsNoVariable(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(
                directory.resolve("c.yaml"), PROPERTIES + "ssl.key.password: ${SECRET}\n    linger.ms: ${LINGER}");
        assertThat(ConfigLoader.load(file, Map.of("LINGER", "3"), key -> !key.startsWith("ssl."))
                        .kafka()
                        .properties())
                .containsEntry("linger.ms", "3");
    }
}
