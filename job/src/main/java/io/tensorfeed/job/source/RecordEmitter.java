package io.tensorfeed.job.source;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.job.catchup.CatchUp;
import io.tensorfeed.job.kafka.Backoff;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.schemas.client.segments.Progress;
import io.tensorfeed.schemas.client.segments.Reassembler;
import io.tensorfeed.schemas.registry.RegistryException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a reader does with its partitions' records, on the task thread. */
final class RecordEmitter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RecordEmitter.class);

    /** Below this, the brokers would be asked many times a second. */
    private static final Duration SHORTEST_WATCH = Duration.ofSeconds(1);

    /** A record that the registry must explain first. It does not count as read, and no other may pass it. */
    private record Held(ConsumerRecord<byte[], byte[]> record, CompletableFuture<Void> due) {}

    private final ReaderSettings settings;
    private final Function<String, WriterSchemas> schemas;
    private final Runnable wake;
    private final CatchUp silence;
    private final Backoff backoff = new Backoff();
    private final Map<TopicPartition, Reassembler> partitions = new HashMap<>();
    private final List<TopicPartition> unannounced = new ArrayList<>();
    private final AtomicInteger openFrames = new AtomicInteger();

    /** Tells a lost segment from a backlog. It starts with the first segment, so that plain records cost nothing. */
    private @Nullable CatchUp timeouts;

    private volatile @Nullable Held held;

    /** {@code wake} runs, on any thread, when {@link #poll} has something to do. */
    RecordEmitter(ReaderSettings settings, Runnable wake) {
        this.settings = settings;
        this.wake = wake;
        schemas = settings.openSchemas();
        silence = CatchUp.start(settings.consumer(), settings.silence());
        silence.wakeWith(wake);
    }

    void assign(TopicPartition partition, Progress from) {
        LOG.info(
                "Reading {} from {}",
                partition,
                from.resumeAt() < 0 ? "where the setting start says" : "offset " + from.resumeAt());
        partitions.put(partition, new Reassembler(settings.bounds(), from, InstantSource.system()));
        openFrames.addAndGet(from.open().size());
        moved(partition, from.resumeAt());
        unannounced.add(partition);
        wake.run();
    }

    Progress progressOf(TopicPartition partition) {
        return reassemblerOf(partition).progress();
    }

    void accept(ConsumerRecord<byte[], byte[]> record, Consumer<FrameInput> out) {
        TopicPartition partition = new TopicPartition(record.topic(), record.partition());
        try {
            change(partition, reassembler -> reassembler.accept(record, decoder(partition, out)));
        } catch (RegistryException e) {
            long offset = reassemblerOf(partition).startOf(record);
            long millis = backoff.after(e.getMessage()
                            + ". The slot waits at a record that needs it; if the record is to blame, skip it with "
                            + Quarantine.lineFor(partition, offset, offset))
                    .toMillis();
            held = new Held(
                    record, new CompletableFuture<Void>().completeOnTimeout(null, millis, TimeUnit.MILLISECONDS));
            return;
        }
        moved(partition, record.offset() + 1);
    }

    /** Does what is due without a new record, and returns whether one may be accepted. */
    boolean poll(Consumer<FrameInput> out) {
        // News of no time at all tells the converter that the partition's restored video streams are its own.
        unannounced.forEach(
                partition -> out.accept(new FrameInput.CaughtUp(partition.topic(), partition.partition(), 0, 0)));
        unannounced.clear();
        Held waiting = held;
        if (waiting != null && waiting.due().isDone()) {
            held = null;
            accept(waiting.record(), out);
            if (held == null) {
                backoff.reset();
            }
        }
        silence.emit(out);
        if (timeouts != null) {
            timeouts.emit(news -> expire((FrameInput.CaughtUp) news, out));
        }
        return held == null;
    }

    private void expire(FrameInput.CaughtUp news, Consumer<FrameInput> out) {
        TopicPartition partition = new TopicPartition(news.topic(), news.partition());
        InputDecoder inputs = decoder(partition, out);
        change(partition, reassembler -> reassembler.caughtUp(news.sinceMillis(), news.untilMillis(), inputs));
    }

    private InputDecoder decoder(TopicPartition partition, Consumer<FrameInput> out) {
        return new InputDecoder(partition, settings.quarantine(), schemas.apply(partition.topic()), out);
    }

    private void change(TopicPartition partition, Consumer<Reassembler> step) {
        Reassembler reassembler = reassemblerOf(partition);
        int before = reassembler.openRecords();
        try {
            step.accept(reassembler);
        } finally {
            openFrames.addAndGet(reassembler.openRecords() - before);
        }
    }

    private void moved(TopicPartition partition, long next) {
        silence.moved(partition.topic(), partition.partition(), next);
        if (timeouts == null && openFrames.get() > 0) {
            Duration timeout = settings.bounds().timeout();
            timeouts = CatchUp.start(
                    settings.consumer(), timeout.compareTo(SHORTEST_WATCH) < 0 ? SHORTEST_WATCH : timeout);
            timeouts.wakeWith(wake);
        }
        if (timeouts != null) {
            timeouts.moved(partition.topic(), partition.partition(), next);
        }
    }

    private Reassembler reassemblerOf(TopicPartition partition) {
        return Objects.requireNonNull(partitions.get(partition));
    }

    /** Completes when the registry is to be asked again; null if nothing waits for it. For any thread. */
    @Nullable
    CompletableFuture<Void> retry() {
        Held waiting = held;
        return waiting == null ? null : waiting.due();
    }

    /** How many frames lack segments. For any thread. */
    int openFrames() {
        return openFrames.get();
    }

    @Override
    public void close() {
        silence.close();
        if (timeouts != null) {
            timeouts.close();
        }
    }
}
