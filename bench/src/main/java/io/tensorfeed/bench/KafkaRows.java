package io.tensorfeed.bench;

import io.tensorfeed.bench.Testbed.Topic;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.RecordConsumer;
import io.tensorfeed.settings.Spelling;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Times the whole job on a backlog, beside a job that only passes records of the same sizes, and then its latency. */
final class KafkaRows {
    static final String SEGMENTS = "job, at-least-once, in segments";

    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Map<String, String> DEFAULT_RECORD_LIMIT = Map.of("max.message.bytes", "1048588");

    /** The share of a backlog that is left out at each end, where not every slot is at full speed. */
    private static final double RAMP = 0.2;

    private final Testbed bed;
    private final WorkloadData inputs;
    private final int rounds;
    private final double seconds;
    private final int framesPerSlot;

    /** At a slot's usual rate, a backlog's timed part takes about {@code rounds} of {@code seconds}. */
    KafkaRows(Testbed bed, WorkloadData inputs, boolean hasGpu, double seconds, int rounds) {
        this.bed = bed;
        this.inputs = inputs;
        this.rounds = rounds;
        this.seconds = seconds * rounds;
        int perSecond = inputs.workload().isJpeg() ? (hasGpu ? 550 : 25) : (hasGpu ? 110 : 80);
        framesPerSlot = (int) Math.max(10 * rounds, perSecond * this.seconds / (1 - 2 * RAMP));
    }

    static String job(Delivery delivery) {
        return "job, " + Spelling.of(delivery);
    }

    static String passThrough(Delivery delivery) {
        return "limit: pass-through, " + Spelling.of(delivery);
    }

    List<Row> run() throws Exception {
        List<Row> rows = new ArrayList<>();
        try (Topic frames = backlog(Map.of())) {
            row("warm-up", () -> drain(frames, Delivery.AT_LEAST_ONCE, false, Map.of()));
            for (Delivery delivery : Delivery.values()) {
                rows.add(row(job(delivery), () -> drain(frames, delivery, false, Map.of())));
                rows.add(row(passThrough(delivery), () -> drain(frames, delivery, true, Map.of())));
            }
        }
        if (inputs.workload() == Workload.A && rows.get(0).problem() == null) {
            double load = rows.get(0).rate() / 2;
            rows.add(row("job at half load, send to receive", () -> live(load)));
            try (Topic frames = backlog(DEFAULT_RECORD_LIMIT)) {
                rows.add(row(SEGMENTS, () -> drain(frames, Delivery.AT_LEAST_ONCE, false, DEFAULT_RECORD_LIMIT)));
            }
        }
        return rows;
    }

    private record Measured(List<TimedRound> samples, double levelsOff, double p99Seconds) {}

    private Row row(String name, Callable<Measured> measure) {
        try {
            Measured measured = measure.call();
            return Row.of(
                    inputs.workload(), name, bed.slots, measured.samples, measured.levelsOff, measured.p99Seconds);
        } catch (Exception e) {
            return Row.without(inputs.workload(), name, bed.slots, e);
        }
    }

    private Topic backlog(Map<String, String> settings) throws Exception {
        Topic frames = bed.topic("frames", settings);
        bed.forEachSlot(List.of(slot -> send(frames, slot, framesPerSlot, sequence -> {})));
        return frames;
    }

    private void send(Topic frames, int slot, int count, IntConsumer before) throws Exception {
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        String camera = bed.camera(slot);
        try (FrameProducer producer = new FrameProducer(frames.client(), frames.name())) {
            for (int sequence = 0; sequence < count; sequence++) {
                before.accept(sequence);
                sent.add(producer.send(inputs.frame(camera, sequence).build()));
            }
        }
        for (Future<RecordMetadata> frame : sent) {
            frame.get();
        }
    }

    /** The rate is read from the times at which the broker appended the events. */
    private Measured drain(Topic frames, Delivery delivery, boolean passThrough, Map<String, String> tensorSettings)
            throws Exception {
        long[] appended = new long[framesPerSlot * bed.slots];
        StartBarrier.shut();
        try (Topic tensors = bed.topic("tensors", tensorSettings);
                Topic events = bed.topic("events", Map.of("message.timestamp.type", "LogAppendTime"));
                RunningJob job = bed.start(inputs, delivery, passThrough, frames, tensors, events);
                KafkaConsumer<byte[], byte[]> consumer = bed.consumer(events, IntStream.range(0, bed.slots))) {
            double cpu = TimedRound.cpuNow();
            StartBarrier.open();
            receive(consumer, job, appended.length, (index, record) -> {
                appended[index] = record.timestamp();
                FrameEvent event = passThrough ? null : FrameEventCodec.decode(record.value());
                if (event != null && event.tensors().size() != 1) {
                    throw new IllegalStateException("a frame was rejected: " + event.findings());
                }
            });
            double cpuPerFrame = (TimedRound.cpuNow() - cpu) / appended.length;
            return new Measured(
                    slices(appended, cpuPerFrame), passThrough ? Double.NaN : checkFirst(tensors), Double.NaN);
        } finally {
            StartBarrier.open();
        }
    }

    private List<TimedRound> slices(long[] millis, double cpuPerFrame) {
        Arrays.sort(millis);
        int first = (int) (millis.length * RAMP);
        int frames = (millis.length - 2 * first - 1) / rounds;
        return IntStream.range(0, rounds)
                .mapToDouble(slice ->
                        Math.max(1, millis[first + (slice + 1) * frames] - millis[first + slice * frames]))
                .mapToObj(took -> sample(frames, took / 1e3, frames * cpuPerFrame, Double.NaN))
                .toList();
    }

    private double checkFirst(Topic tensors) {
        try (RecordConsumer<Tensor> consumer = RecordConsumer.tensors(tensors.client(), List.of(tensors.name()))) {
            return Contender.requireWithin(
                    consumer.poll(PATIENCE).stream()
                            .limit(WorkloadData.DISTINCT)
                            .mapToDouble(tensor -> inputs.levelsOff((int) tensor.sequence(), tensor.data()))
                            .max()
                            .orElse(Double.NaN),
                    inputs.tolerance());
        }
    }

    /** Latency counts from when a frame was due, so a delayed sender adds to it. The first third is not measured. */
    private Measured live(double framesPerSecond) throws Exception {
        double period = bed.slots / framesPerSecond * 1e9;
        int count = (int) Math.max(6, 1.5 * seconds * framesPerSecond / bed.slots);
        double[][] latencies = new double[bed.slots][count];
        try (Topic frames = bed.topic("frames", Map.of());
                Topic tensors = bed.topic("tensors", Map.of());
                Topic events = bed.topic("events", Map.of());
                RunningJob job = bed.start(inputs, Delivery.AT_LEAST_ONCE, false, frames, tensors, events)) {
            long start = System.nanoTime() + POLL.toNanos() * 3;
            LongBinaryOperator due =
                    (slot, sequence) -> start + (long) (period * (sequence + (double) slot / bed.slots));
            bed.forEachSlot(List.of(
                    slot -> send(frames, slot, count, sequence -> sleepUntil(due.applyAsLong(slot, sequence))),
                    slot -> {
                        try (KafkaConsumer<byte[], byte[]> consumer = bed.consumer(tensors, IntStream.of(slot))) {
                            receive(consumer, job, count, (index, record) -> {
                                long sequence =
                                        TensorCodec.decode(record.value()).sequence();
                                latencies[slot][index] = (System.nanoTime() - due.applyAsLong(slot, sequence)) / 1e9;
                            });
                        }
                    }));
            Supplier<DoubleStream> warm = () -> Arrays.stream(latencies)
                    .flatMapToDouble(each -> Arrays.stream(each).skip(count / 3));
            TimedRound sample = sample(
                    count * bed.slots, (System.nanoTime() - start) / 1e9, Double.NaN, TimedRound.median(warm.get()));
            return new Measured(List.of(sample), checkFirst(tensors), TimedRound.percentile(warm.get(), 0.99));
        }
    }

    private interface Receiver {
        void accept(int index, ConsumerRecord<byte[], byte[]> record) throws UnreadableRecordException;
    }

    private static void receive(KafkaConsumer<byte[], byte[]> consumer, RunningJob job, int count, Receiver receiver)
            throws Exception {
        long last = System.nanoTime();
        for (int index = 0; index < count; ) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                receiver.accept(index++, record);
                last = System.nanoTime();
            }
            if (System.nanoTime() - last > POLL.toNanos()) {
                job.requireAlive();
            }
            if (System.nanoTime() - last > PATIENCE.toNanos()) {
                throw new IOException("only " + index + " of " + count + " records came");
            }
        }
    }

    private static void sleepUntil(long nanos) {
        for (long left = nanos - System.nanoTime(); left > 0; left = nanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    private static TimedRound sample(int frames, double seconds, double cpuSeconds, double latencySeconds) {
        return new TimedRound(
                frames, seconds, cpuSeconds, Double.NaN, Double.NaN, Double.NaN, Double.NaN, latencySeconds);
    }
}
