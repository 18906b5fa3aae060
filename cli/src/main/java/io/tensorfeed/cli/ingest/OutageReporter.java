package io.tensorfeed.cli.ingest;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.job.kafka.MissingTopicException;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.WhenFull;
import io.tensorfeed.schemas.status.Status;
import io.tensorfeed.schemas.status.StatusCodec;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Repeats on the status topic why each camera is down. The job sees only silence, and does not know a camera at all
 * until it has sent a frame.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A status that is lost is repeated.
final class OutageReporter implements AutoCloseable {
    private static final long QUEUE_BYTES = 4 << 20;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private @Nullable FrameProducer producer;

    OutageReporter(Clients clients, Fleet fleet, Consumer<String> log) throws ConfigException, IOException {
        long period = Status.PERIOD.toMillis();
        try {
            FrameProducer opened = clients.eventProducer(
                    clients.config().topics().status(),
                    "topics.status",
                    queue -> queue.whenFull(WhenFull.DROP_OLDEST)
                            .queueBytes(QUEUE_BYTES)
                            .queueAge(Status.PERIOD));
            producer = opened;
            timer.scheduleAtFixedRate(() -> report(fleet, opened), period / 5, period, TimeUnit.MILLISECONDS);
        } catch (MissingTopicException e) {
            log.accept("the console will not show why cameras are down: " + e.getMessage());
        }
    }

    private static void report(Fleet fleet, FrameProducer producer) {
        fleet.relays().values().stream()
                .flatMap(relay -> relay.outage().stream())
                .forEach(status -> producer.send(status.streamId(), StatusCodec.encode(status)));
    }

    @Override
    public void close() {
        timer.shutdownNow();
        if (producer != null) {
            producer.close(Duration.ZERO);
        }
    }
}
