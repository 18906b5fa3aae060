package io.tensorfeed.cli.status;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.status.Status;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Reads the status topic from its end outwards, so that the topic's length does not matter. It joins no group and
 * commits nothing. Its methods throw Kafka's own exceptions.
 */
public final class StatusTopicReader implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(8);
    private static final Duration POLL = Duration.ofMillis(100);

    /** Every stream has a status in a stretch this long, even if one came late. */
    private static final long LATEST_MILLIS = 3 * Status.PERIOD.toMillis();

    private static final long OLDER_MILLIS = 30_000;

    /** History ends here too, since an hour of a large fleet's previews is many gigabytes. */
    private static final long MAX_BYTES = 1L << 30;

    private static final Map<String, String> SETTINGS = Map.of(
            "enable.auto.commit", "false",
            "allow.auto.create.topics", "false",
            "auto.offset.reset", "earliest",
            "isolation.level", "read_uncommitted",
            "fetch.max.wait.ms", "100",
            "fetch.max.bytes", String.valueOf(8 << 20),
            "metadata.max.age.ms", "10000",
            "default.api.timeout.ms", String.valueOf(PATIENCE.toMillis()));

    private final Consumer<byte[], byte[]> consumer;
    private final String topic;
    private final InstantSource clock;
    private final FleetWatch fleet;

    /** What lies between these has been read. */
    private Map<TopicPartition, Long> oldest = Map.of();

    private Map<TopicPartition, Long> newest = Map.of();
    private long oldestMillis;
    private long horizonMillis;
    private long askedMillis;
    private long bytes;

    StatusTopicReader(Consumer<byte[], byte[]> consumer, String topic, InstantSource clock) {
        this.consumer = consumer;
        this.topic = topic;
        this.clock = clock;
        fleet = new FleetWatch(clock);
    }

    public static StatusTopicReader open(Clients clients) throws ConfigException, IOException {
        String topic = clients.config().topics().status();
        return new StatusTopicReader(clients.bytes(topic, "topics.status", SETTINGS), topic, InstantSource.system());
    }

    /** Reads the topic's last seconds, however long ago they were written. The other reads add to what it returns. */
    public FleetWatch readLatest() {
        List<TopicPartition> partitions = partitions();
        consumer.assign(partitions);
        askedMillis = clock.millis();
        newest = consumer.endOffsets(partitions);
        Map<TopicPartition, Long> last = new HashMap<>(consumer.beginningOffsets(partitions));
        last.replaceAll((partition, first) -> Math.max(first, Objects.requireNonNull(newest.get(partition)) - 1));
        LongSummaryStatistics times = new LongSummaryStatistics();
        read(last, newest, record -> times.accept(record.timestamp()));
        oldest = newest;
        oldestMillis = Math.max(0, Math.min(askedMillis, times.getMax()));
        horizonMillis = Math.max(0, oldestMillis - Series.SPAN_MILLIS);
        readBack(LATEST_MILLIS);
        return fleet;
    }

    /** Reads what has come since the last call. Returns false if the topic has changed, and needs a new reader. */
    public boolean readNew() {
        long notBefore = askedMillis;
        askedMillis = clock.millis();
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions());
        if (!ends.keySet().equals(newest.keySet())
                || ends.entrySet().stream().anyMatch(end -> end.getValue() < newest.getOrDefault(end.getKey(), 0L))) {
            return false;
        }
        read(newest, ends, record -> fleet.add(record.value(), notBefore));
        newest = ends;
        return true;
    }

    /** Reads a little more of the history. Returns false once there is no more to read. */
    public boolean readOlder() {
        if (oldestMillis <= horizonMillis || bytes >= MAX_BYTES) {
            return false;
        }
        readBack(OLDER_MILLIS);
        return true;
    }

    private void readBack(long millis) {
        oldestMillis = Math.max(0, oldestMillis - millis);
        Map<TopicPartition, Long> from = new HashMap<>(oldest);
        from.replaceAll((partition, offset) -> oldestMillis);
        Map<TopicPartition, OffsetAndTimestamp> found = consumer.offsetsForTimes(from);
        from.putAll(oldest);
        found.forEach((partition, first) -> {
            if (first != null) {
                from.merge(partition, first.offset(), Math::min);
            }
        });
        read(from, oldest, record -> {
            bytes += record.serializedValueSize();
            fleet.add(record.value(), 0);
        });
        oldest = from;
    }

    private List<TopicPartition> partitions() {
        return consumer.partitionsFor(topic).stream()
                .map(info -> new TopicPartition(topic, info.partition()))
                .toList();
    }

    private interface Visitor {
        void visit(ConsumerRecord<byte[], byte[]> record);
    }

    private void read(Map<TopicPartition, Long> from, Map<TopicPartition, Long> to, Visitor visitor) {
        Map<TopicPartition, Long> unread = new HashMap<>(to);
        unread.entrySet().removeAll(from.entrySet());
        consumer.pause(to.keySet());
        consumer.resume(unread.keySet());
        from.forEach(consumer::seek);
        for (long lastNews = clock.millis(); !unread.isEmpty(); ) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                lastNews = clock.millis();
                if (record.offset() < to.getOrDefault(new TopicPartition(topic, record.partition()), 0L)) {
                    visitor.visit(record);
                }
            }
            List<TopicPartition> done = unread.keySet().stream()
                    .filter(partition -> consumer.position(partition) >= to.getOrDefault(partition, 0L))
                    .toList();
            consumer.pause(done);
            done.forEach(unread::remove);
            if (clock.millis() - lastNews > PATIENCE.toMillis()) {
                throw new TimeoutException("the brokers stopped sending the topic " + Text.quote(topic));
            }
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
