package io.tensorfeed.cli.ingest;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.client.FrameDroppedException;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.WhenFull;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends frames and events to Kafka. When that is slow, the oldest are dropped, and no camera waits. */
@SuppressWarnings("FutureReturnValueIgnored") // A callback takes each failure.
final class KafkaOutput implements CameraOutput, AutoCloseable {
    private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(5);
    private static final long EVENT_QUEUE_BYTES = 4 << 20;
    private static final long NANOS_BETWEEN_COMPLAINTS = Duration.ofSeconds(30).toNanos();

    private final FrameProducer frames;
    private final FrameProducer events;
    private final Framing eventFraming;
    private final Consumer<String> log;
    private final AtomicLong nextComplaint = new AtomicLong(System.nanoTime());

    /** The topics, and the bounds on the frames that wait for them. */
    record Settings(String frames, String events, long queueBytes, Duration queueAge) {}

    KafkaOutput(Clients clients, Settings settings, Consumer<String> log) throws ConfigException, IOException {
        this.log = log;
        eventFraming = clients.eventFraming(settings.events());
        events = clients.eventProducer(
                settings.events(),
                "topics.events",
                queue -> queue.whenFull(WhenFull.DROP_OLDEST).queueBytes(EVENT_QUEUE_BYTES));
        try {
            frames = clients.frames(
                    settings.frames(),
                    "topics.frames",
                    queue -> queue.whenFull(WhenFull.DROP_OLDEST)
                            .queueBytes(settings.queueBytes())
                            .queueAge(settings.queueAge()));
        } catch (ConfigException | IOException e) {
            events.close();
            throw e;
        }
    }

    @Override
    public CompletableFuture<?> send(Frame frame) {
        return watched(frames.send(frame));
    }

    @Override
    public void publish(FrameEvent event) {
        watched(events.send(Objects.requireNonNull(event.streamId()), FrameEventCodec.encode(event, eventFraming)));
    }

    private CompletableFuture<?> watched(CompletableFuture<?> answer) {
        answer.whenComplete((sent, failure) -> complain(failure));
        return answer;
    }

    private void complain(@Nullable Throwable failure) {
        long due = nextComplaint.get();
        if (failure != null
                && System.nanoTime() - due >= 0
                && nextComplaint.compareAndSet(due, System.nanoTime() + NANOS_BETWEEN_COMPLAINTS)) {
            log.accept(
                    failure instanceof FrameDroppedException
                            ? "Kafka is slower than the cameras, so frames are dropped"
                            : "Kafka did not take a record: " + failure.getMessage());
        }
    }

    @Override
    public void close() {
        try {
            frames.close(FLUSH_TIMEOUT);
        } finally {
            events.close(FLUSH_TIMEOUT);
        }
    }
}
