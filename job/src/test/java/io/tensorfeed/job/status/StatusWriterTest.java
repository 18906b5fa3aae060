package io.tensorfeed.job.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.SlotStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusWriterTest {
    private static final SlotStatus SLOT =
            new SlotStatus(0, "job", 0, 1, "cpu", null, 0, 0, 0, 0, 0, Map.of(), null, null);

    /** The writer's thread waits ten seconds for each answer, so a caller that waited with it would time out. */
    @Test
    @Timeout(60)
    void aBrokerThatNeverAnswersCostsTheCallerNeitherAWaitNorAPreview() throws IOException {
        AtomicInteger previews = new AtomicInteger();
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Properties producer = new Properties();
            producer.setProperty("bootstrap.servers", "127.0.0.1:" + mute.getLocalPort());
            StatusWriter writer = new StatusWriter(new StatusTopic("stream-status", producer));
            for (int round = 0; round < 10_000; round++) {
                writer.show("cam", () -> new Preview(previews.incrementAndGet(), 1, 1, new byte[0], List.of()));
                writer.report(SLOT, List.of());
            }
            writer.close();
            writer.report(SLOT, List.of());
        }
        assertThat(previews).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "topics: {status: frames}\nrecipes: {a: {preset: yolo}}",
                "topics: {events: stream-status}\nrecipes: {a: {preset: yolo}}",
                "topics: {status: predictions}\nrecipes: {a: {preset: yolo}}",
                "recipes: {a: {preset: yolo, topic: stream-status}}"
            })
    void theTopicHoldsNothingElse(String yaml) {
        assertThatThrownBy(() -> ConfigLoader.parse(yaml, Path.of("."), Map.of()))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("set topics.status to a topic of its own");
    }
}
