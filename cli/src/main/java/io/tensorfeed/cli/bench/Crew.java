package io.tensorfeed.cli.bench;

import com.sun.management.ThreadMXBean;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.schemas.ByteSlice;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Workers side by side, each on a thread and a share of the ring of its own. */
final class Crew implements Contender {
    private static final int MOST_WARM_UP_ROUNDS = 6;

    private static final class Hand {
        final List<byte[]> share;
        final Deque<Long> submitted = new ArrayDeque<>();
        final Worker worker;
        Consumer<ByteSlice> done = tensor -> {};
        int next;

        Hand(Worker.Factory factory, int thread, List<byte[]> share) throws Exception {
            this.share = share;
            this.worker = factory.open(thread, tensor -> done.accept(tensor));
        }
    }

    private record Run(int frames, DoubleStream latencies) {}

    private final List<Hand> hands = new ArrayList<>();
    private final ExecutorService threads;
    private double levelsOff = Double.NaN;

    private Crew(int count) {
        threads = Executors.newFixedThreadPool(count);
    }

    /** @param inputs what the workers' tensors are checked against; null for workers that give none */
    static Crew open(int count, Worker.Factory factory, List<byte[]> ring, @Nullable Inputs inputs) throws Exception {
        Crew crew = new Crew(count);
        try {
            for (int thread = 0; thread < count; thread++) {
                crew.hands.add(new Hand(
                        factory,
                        thread,
                        ring.subList(ring.size() * thread / count, ring.size() * (thread + 1) / count)));
            }
            if (inputs != null) {
                crew.levelsOff = Collections.max(crew.onEach(hand -> () -> check(hand, ring, inputs)));
            }
            return crew;
        } catch (Exception e) {
            crew.close();
            throw e;
        }
    }

    @Override
    public Sample run(double seconds) throws Exception {
        Worker.Totals before = totals();
        long garbage = allocated();
        double cpu = Sample.cpuNow();
        long start = System.nanoTime();
        List<Run> runs = onEach(hand -> () -> run(hand, start + (long) (seconds * 1e9)));
        double took = (System.nanoTime() - start) / 1e9;
        Worker.Totals after = totals();
        return new Sample(
                runs.stream().mapToInt(Run::frames).sum(),
                took,
                Sample.cpuNow() - cpu,
                after.bytesUp() - before.bytesUp(),
                after.bytesDown() - before.bytesDown(),
                (double) (allocated() - garbage),
                after.allocations() - before.allocations(),
                Sample.median(runs.stream().flatMapToDouble(Run::latencies)));
    }

    /** Goes on while buffers are being made or the compiler is busy, within bounds. */
    @Override
    public void warmUp(double seconds) throws Exception {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        boolean settled = false;
        for (int round = 0; round < MOST_WARM_UP_ROUNDS && !settled; round++) {
            long millis = compiler.getTotalCompilationTime();
            settled = run(seconds).allocations() == 0
                    && compiler.getTotalCompilationTime() - millis < seconds * 1000 / 20;
        }
    }

    @Override
    public double levelsOff() {
        return levelsOff;
    }

    @Override
    public void close() {
        threads.shutdown();
        try (Resources workers = new Resources()) {
            hands.forEach(hand -> workers.add(hand.worker::close));
        }
    }

    private static double check(Hand hand, List<byte[]> ring, Inputs inputs) throws Exception {
        List<Double> levels = new ArrayList<>();
        hand.done = tensor -> levels.add(inputs.levelsOff(levels.size(), tensor));
        for (byte[] record : ring.subList(0, Inputs.DISTINCT)) {
            hand.worker.submit(record);
        }
        hand.worker.drain();
        return Contender.requireWithin(
                levels.size() == Inputs.DISTINCT ? Collections.max(levels) : Double.NaN, inputs.tolerance());
    }

    private static Run run(Hand hand, long until) throws Exception {
        DoubleStream.Builder latencies = DoubleStream.builder();
        hand.submitted.clear();
        hand.done = tensor -> latencies.add((System.nanoTime() - hand.submitted.remove()) / 1e9);
        int frames = 0;
        do {
            hand.submitted.add(System.nanoTime());
            hand.worker.submit(hand.share.get(hand.next));
            hand.next = (hand.next + 1) % hand.share.size();
            frames++;
        } while (System.nanoTime() - until < 0);
        hand.worker.drain();
        return new Run(frames, latencies.build());
    }

    private <T> List<T> onEach(Function<Hand, Callable<T>> task) throws Exception {
        List<T> results = new ArrayList<>();
        for (Future<T> result : threads.invokeAll(hands.stream().map(task).toList())) {
            try {
                results.add(result.get());
            } catch (ExecutionException e) {
                throw e.getCause() instanceof Exception cause ? cause : e;
            }
        }
        return results;
    }

    private Worker.Totals totals() {
        return hands.stream().map(hand -> hand.worker.totals()).reduce(Worker.Totals.NONE, Worker.Totals::plus);
    }

    private static long allocated() {
        ThreadMXBean all = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return Arrays.stream(all.getThreadAllocatedBytes(all.getAllThreadIds())).sum();
    }
}
