package io.tensorfeed.job.control;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.job.kafka.MissingTopicException;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.Status;
import io.tensorfeed.schemas.status.StatusCodec;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** What one job's slots say of their recipes in the status topic. For one thread. */
public final class SlotAnswers implements AutoCloseable {
    /** A slot that runs has written within this time. */
    private static final Duration LATELY = Status.PERIOD.multipliedBy(3);

    private static final Duration POLL = Duration.ofMillis(100);

    private final String job;
    private final Consumer<byte[], byte[]> consumer;
    private final Map<Integer, SlotStatus> slots = new TreeMap<>();

    private SlotAnswers(String job, Consumer<byte[], byte[]> consumer) {
        this.job = job;
        this.consumer = consumer;
    }

    /** Reads what they have said lately. Null if the topic does not exist, or may not be read. */
    public static @Nullable SlotAnswers open(Clients clients) throws ConfigException, IOException {
        String topic = clients.config().topics().status();
        SlotAnswers answers = null;
        try {
            answers = new SlotAnswers(clients.config().name(), clients.bytes(topic, "topics.status", Map.of()));
            answers.readLatest(topic);
            return answers;
        } catch (MissingTopicException | KafkaException e) {
            if (answers != null) {
                answers.close();
            }
            return null;
        }
    }

    /** The number of the version that runs in place of one that a slot has refused; empty if none has. */
    public Optional<Long> runningInPlaceOf(RecipeVersion version) {
        return refusing(version).map(SlotAnswers::versionOf).min(Comparator.naturalOrder());
    }

    /** A line for each slot that has refused the version. */
    public List<String> refusals(RecipeVersion version) {
        return refusing(version)
                .map(slot -> "slot " + slot.slot() + ": " + slot.recipeProblem())
                .toList();
    }

    public boolean isSilent() {
        return slots.isEmpty();
    }

    /** Waits until every slot runs the version or has refused it, and returns whether they have. */
    public boolean await(RecipeVersion version, Duration patience) {
        long start = System.nanoTime();
        while (!allHaveAnswered(version)) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (waited.compareTo(patience) > 0 || (isSilent() && waited.compareTo(LATELY) > 0)) {
                return false;
            }
            poll();
        }
        return true;
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private boolean allHaveAnswered(RecipeVersion version) {
        return !isSilent()
                && slots.values().stream()
                        .allMatch(slot -> slot.slots() == slots.size()
                                && (versionOf(slot) == version.number() || refuses(slot, version)));
    }

    private Stream<SlotStatus> refusing(RecipeVersion version) {
        return slots.values().stream().filter(slot -> refuses(slot, version));
    }

    private static boolean refuses(SlotStatus slot, RecipeVersion version) {
        return slot.recipeProblem() != null && slot.recipeProblem().startsWith(version.refusal());
    }

    private static long versionOf(SlotStatus slot) {
        return Objects.requireNonNullElse(slot.recipeVersion(), 0L);
    }

    private void readLatest(String topic) {
        long since = Instant.now().minus(LATELY).toEpochMilli();
        Map<TopicPartition, Long> times = new HashMap<>();
        consumer.partitionsFor(topic).forEach(each -> times.put(new TopicPartition(topic, each.partition()), since));
        consumer.assign(times.keySet());
        Map<TopicPartition, Long> ends = consumer.endOffsets(times.keySet());
        ends.forEach(consumer::seek);
        consumer.offsetsForTimes(times).forEach((partition, first) -> {
            if (first != null) {
                consumer.seek(partition, first.offset());
            }
        });
        long deadline = System.nanoTime() + LATELY.toNanos();
        while (System.nanoTime() - deadline < 0
                && ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            poll();
        }
    }

    private void poll() {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
            // Streams' statuses, which are many and large, have keys.
            if (record.key() == null && record.value() != null) {
                decode(record.value()).filter(slot -> job.equals(slot.job())).ifPresent(this::take);
            }
        }
    }

    private static Optional<SlotStatus> decode(byte[] value) {
        try {
            return StatusCodec.decode(value) instanceof SlotStatus slot ? Optional.of(slot) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Partitions interleave, so an older status may come later. Those from before a rescale do not count. */
    private void take(SlotStatus slot) {
        if (slots.values().stream()
                .noneMatch(known -> known.timeMillis() > slot.timeMillis()
                        && (known.slot() == slot.slot() || known.slots() != slot.slots()))) {
            slots.values().removeIf(known -> known.slots() != slot.slots());
            slots.put(slot.slot(), slot);
        }
    }
}
