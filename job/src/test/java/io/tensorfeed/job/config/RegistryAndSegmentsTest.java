package io.tensorfeed.job.config;

import static io.tensorfeed.job.config.Configs.RECIPES;
import static io.tensorfeed.job.config.Configs.parse;
import static io.tensorfeed.job.config.Configs.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.schemas.registry.RegistrySettings.Write;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistryAndSegmentsTest {
    @Test
    void bothSectionsAreReadAsPeopleTypeThem() throws ConfigException {
        JobConfig config = ConfigLoader.parse(RECIPES + """
                segments: {split: no, timeout: 2 min, MaxPendingBytes: 64MiB}
                registry:
                  URL: [" HTTPS://one.invalid/apis/ccompat/v7/ ", "http://schema_registry:8081"]
                  username: ops
                  password: ${SECRET}
                  write: Look-Up
                """, Path.of(""), Map.of("SECRET", "wal:rus\n"));

        assertThat(config.segments()).isEqualTo(new SegmentSettings(false, Duration.ofMinutes(2), 64 << 20));
        assertThat(config.registry())
                .isEqualTo(RegistrySettings.of("https://one.invalid/apis/ccompat/v7,http://schema_registry:8081")
                        .withBasicLogin("ops", "wal:rus")
                        .withWrite(Write.LOOKUP));
        assertThat(config.toString()).contains("login=set").doesNotContain("wal:rus", "Basic");
        assertThat(parse(RECIPES + "registry: {url: 'http://a.invalid', token: Bearer abc}")
                        .registry())
                .isEqualTo(RegistrySettings.of("http://a.invalid").withBearerToken("abc"));
        assertThat(parse(RECIPES + "registry:\nsegments:\n")).isEqualTo(parse(RECIPES));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            registry: {username: ops, password: walrus}                          | url is missing
            registry: {url: 'a.invalid:8081'}                                    | https://HOST:8081
            registry: {url: 'http://a.invalid:99999'}                            | https://HOST:8081
            registry: {url: 'http://a.invalid?key=walrus'}                       | https://HOST:8081
            registry: {url: 'https://ops:walrus@a.invalid'}                      | username and password
            registry: {url: 'http://a.invalid', password: walrus}                | username is missing
            registry: {url: 'http://a.invalid', username: 'ops:walrus', password: x} | colon
            registry: {url: 'http://a.invalid', token: walrus, password: walrus} | either a token
            registry: {url: 'http://a.invalid', token: walrus tusk}              | one word
            registry: {url: 'http://a.invalid', username: a, password: b,walrus} | unknown key
            registry: {url: 'http://a.invalid', pasword: walrus}                 | password
            registry: {url: 'http://a.invalid', write: sometimes}                | single-object
            registry: {url: 'http://a.invalid', ca: absent.pem}                  | cannot read
            registry: {url: 'http://a.invalid', ca: pom.xml}                     | PEM
            segments: {timeout: 1ms}                                             | 100ms to 24h
            segments: {maxPendingBytes: 100}                                     | 1MiB
            """)
    void aMistakeIsNamedWithoutItsSecret(String line, String advice) {
        assertThat(refusal(RECIPES + line)).contains(advice).doesNotContain("walrus");
    }

    @Test
    void aCommandThatNeverReachesKafkaNeedsNoneOfTheRegistrysVariables(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(
                folder.resolve("job.yaml"), RECIPES + "registry: {url: '${URL}', token: '${TOKEN}', ca: absent.pem}");

        assertThat(ConfigLoader.loadWithoutKafka(file).registry()).isNull();
    }
}
