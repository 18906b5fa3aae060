package io.tensorfeed.bench;

import io.tensorfeed.bench.KafkaTraffic.Answer;
import io.tensorfeed.bench.Testbed.Topic;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.settings.Spelling;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Times the whole job on a backlog, and then its latency. Beside it runs a job that only passes records of the same
 * sizes or, for a model, one that leaves the model to a consumer.
 */
final class KafkaRows {
    static final String SEGMENTS = "job, at-least-once, in segments";
    static final String CONSUMER = "model in a consumer, at-least-once";

    private static final Map<String, String> DEFAULT_RECORD_LIMIT = Map.of("max.message.bytes", "1048588");

    /** The share of a backlog that is left out at each end, where not every slot is at full speed. */
    private static final double RAMP = 0.2;

    /** In its first seconds on a GPU, a model is planned anew for each larger batch. */
    private static final double PLANNING_SECONDS = 4;

    private final Testbed bed;
    private final WorkloadData inputs;
    private final KafkaTraffic traffic;
    private final boolean hasGpu;
    private final int rounds;
    private final double seconds;
    private final int framesPerSlot;

    /** At a slot's usual rate, a backlog's timed part takes about {@code rounds} of {@code seconds}. */
    KafkaRows(Testbed bed, WorkloadData inputs, boolean hasGpu, double seconds, int rounds) {
        this.bed = bed;
        this.inputs = inputs;
        this.hasGpu = hasGpu;
        this.rounds = rounds;
        this.seconds = seconds * rounds;
        traffic = new KafkaTraffic(bed, inputs);
        int perSecond = inputs.workload() == Workload.A ? (hasGpu ? 110 : 80) : (hasGpu ? 550 : 25);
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
        ModelData model = inputs.model();
        try (Topic frames = backlog(Map.of())) {
            row("warm-up", () -> drain(frames, Delivery.AT_LEAST_ONCE, false, Map.of()));
            for (Delivery delivery : Delivery.values()) {
                rows.add(row(job(delivery), () -> drain(frames, delivery, false, Map.of())));
                if (model == null) {
                    rows.add(row(passThrough(delivery), () -> drain(frames, delivery, true, Map.of())));
                }
            }
            if (model != null) {
                rows.add(row(CONSUMER, () -> drainIntoConsumers(frames, model)));
            }
        }
        if (!inputs.workload().isJpeg() && rows.get(0).problem() == null) {
            double load = rows.get(0).rate() / 2;
            rows.add(row("job at half load, send to receive", () -> live(load)));
        }
        if (inputs.workload() == Workload.A) {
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
        bed.forEachSlot(List.of(slot -> traffic.send(frames, slot, framesPerSlot, index -> {})));
        return frames;
    }

    /** The rate is read from the times at which the broker appended the events. */
    private Measured drain(Topic frames, Delivery delivery, boolean passThrough, Map<String, String> answerSettings)
            throws Exception {
        long[] appended = new long[framesPerSlot * bed.slots];
        StartBarrier.shut();
        try (Topic answers = bed.topic("answers", answerSettings);
                Topic events = bed.topic("events", Map.of("message.timestamp.type", "LogAppendTime"));
                RunningJob job = bed.start(inputs, delivery, passThrough, frames, answers, events);
                KafkaConsumer<byte[], byte[]> consumer = bed.consumer(events, IntStream.range(0, bed.slots))) {
            double cpu = TimedRound.cpuNow();
            Map<ByteBuffer, Long> begun = new HashMap<>();
            StartBarrier.open();
            KafkaTraffic.receive(consumer, job, appended.length, (index, record) -> {
                appended[index] = record.timestamp();
                begun.putIfAbsent(ByteBuffer.wrap(record.key()), record.timestamp());
                FrameEvent event = passThrough ? null : FrameEventCodec.decode(record.value());
                if (event != null && event.tensors().size() != 1) {
                    throw new IllegalStateException("a frame was rejected: " + event.findings());
                }
            });
            return new Measured(
                    slices(appended, Collections.max(begun.values()), TimedRound.cpuNow() - cpu),
                    passThrough ? Double.NaN : traffic.checkFirst(answers),
                    Double.NaN);
        } finally {
            StartBarrier.open();
        }
    }

    /** The job publishes tensors, and a consumer for each slot runs the model. The rate is that of its outputs. */
    private Measured drainIntoConsumers(Topic frames, ModelData model) throws Exception {
        long[] finished = new long[framesPerSlot * bed.slots];
        AtomicInteger count = new AtomicInteger();
        Map<String, Long> begun = new ConcurrentHashMap<>();
        List<Answer> first = new CopyOnWriteArrayList<>();
        CountDownLatch loading = new CountDownLatch(bed.slots);
        KafkaTraffic published = new KafkaTraffic(bed, inputs.withoutModel());
        StartBarrier.shut();
        try (Topic tensors = bed.topic("tensors", Map.of());
                Topic events = bed.topic("events", Map.of());
                RunningJob job =
                        bed.start(published.inputs(), Delivery.AT_LEAST_ONCE, false, frames, tensors, events)) {
            double cpu = TimedRound.cpuNow();
            bed.forEachSlot(List.of(slot -> {
                Deque<Answer> asked = new ArrayDeque<>();
                Consumer<ByteSlice> done = output -> {
                    finished[count.getAndIncrement()] = System.nanoTime() / 1_000_000;
                    Answer tensor = asked.remove();
                    begun.putIfAbsent(tensor.camera(), System.nanoTime() / 1_000_000);
                    if (tensor.sequence() < WorkloadData.DISTINCT) {
                        first.add(new Answer(tensor.camera(), tensor.sequence(), output));
                    }
                };
                try (Resources owner = new Resources();
                        KafkaConsumer<byte[], byte[]> consumer = bed.consumer(tensors, IntStream.of(slot))) {
                    Worker worker = ModelWorker.consuming(model, hasGpu).open(slot, done, owner);
                    loading.countDown();
                    loading.await();
                    StartBarrier.open();
                    KafkaTraffic.receive(consumer, job, framesPerSlot, (index, record) -> {
                        asked.add(published.decode(record.value()));
                        worker.submit(record.value());
                    });
                    worker.drain();
                }
            }));
            return new Measured(
                    slices(finished, Collections.max(begun.values()), TimedRound.cpuNow() - cpu),
                    traffic.check(first),
                    Double.NaN);
        } finally {
            StartBarrier.open();
        }
    }

    /** Making decoders holds the GPU up, so timing waits until each camera has had an answer, or half the backlog has. */
    private List<TimedRound> slices(long[] millis, long allBegun, double cpuSeconds) {
        Arrays.sort(millis);
        int ramp = (int) (millis.length * RAMP);
        int early = (int) Arrays.stream(millis).filter(time -> time < allBegun).count();
        int first = Math.max(ramp, Math.min(early, millis.length / 2));
        int frames = (millis.length - ramp - first - 1) / rounds;
        return IntStream.range(0, rounds)
                .mapToDouble(slice ->
                        Math.max(1, millis[first + (slice + 1) * frames] - millis[first + slice * frames]))
                .mapToObj(took -> sample(frames, took / 1e3, frames * cpuSeconds / millis.length, Double.NaN))
                .toList();
    }

    /**
     * Latency counts from when a frame was due, so a delayed sender adds to it. The clock starts once each camera's first
     * frame has had its answer, and the warm-up is not measured.
     */
    private Measured live(double framesPerSecond) throws Exception {
        double period = bed.slots / framesPerSecond * 1e9;
        int opening = inputs.workload().camerasASlot();
        double warmUpSeconds = Math.max(seconds / 2, hasGpu && inputs.model() != null ? PLANNING_SECONDS : 0);
        int warmUp = (int) Math.max(2 * opening, warmUpSeconds * framesPerSecond / bed.slots);
        int count = warmUp + (int) Math.max(4 * opening, seconds * framesPerSecond / bed.slots);
        double[][] latencies = new double[bed.slots][count];
        try (Topic frames = bed.topic("frames", Map.of());
                Topic answers = bed.topic("answers", Map.of());
                Topic events = bed.topic("events", Map.of());
                RunningJob job = bed.start(inputs, Delivery.AT_LEAST_ONCE, false, frames, answers, events)) {
            CompletableFuture<Long> start = new CompletableFuture<>();
            AtomicInteger unanswered = new AtomicInteger(opening * bed.slots);
            LongBinaryOperator due = (slot, index) -> index < opening
                    ? System.nanoTime()
                    : start.join() + (long) (period * (index - opening + (double) slot / bed.slots));
            bed.forEachSlot(List.of(
                    slot -> traffic.send(frames, slot, count, index -> sleepUntil(due.applyAsLong(slot, index))),
                    slot -> {
                        List<String> cameras = traffic.cameras(slot);
                        try (KafkaConsumer<byte[], byte[]> consumer = bed.consumer(answers, IntStream.of(slot))) {
                            KafkaTraffic.receive(consumer, job, count, (unused, record) -> {
                                Answer answer = traffic.decode(record.value());
                                int index = answer.sequence() * cameras.size() + cameras.indexOf(answer.camera());
                                latencies[slot][index] = (System.nanoTime() - due.applyAsLong(slot, index)) / 1e9;
                                if (index < opening && unanswered.decrementAndGet() == 0) {
                                    start.complete(System.nanoTime());
                                }
                            });
                        } finally {
                            start.cancel(false);
                        }
                    }));
            Supplier<DoubleStream> warm = () -> Arrays.stream(latencies)
                    .flatMapToDouble(each -> Arrays.stream(each).skip(warmUp));
            TimedRound sample = sample(
                    (count - opening) * bed.slots,
                    (System.nanoTime() - start.join()) / 1e9,
                    Double.NaN,
                    TimedRound.median(warm.get()));
            return new Measured(List.of(sample), traffic.checkFirst(answers), TimedRound.percentile(warm.get(), 0.99));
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
