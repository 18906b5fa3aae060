package io.tensorfeed.bench;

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
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** A contender of several workers. Each has its own thread and its own share of the input records. */
final class WorkerGroup implements Contender {
    private static final int MOST_WARM_UP_ROUNDS = 6;

    private static final class Member {
        final Supplier<byte[]> share;
        final Deque<Long> submitted = new ArrayDeque<>();
        final Worker worker;
        Consumer<ByteSlice> done = tensor -> {};

        Member(Worker.Factory factory, int thread, Supplier<byte[]> share, Resources owner) throws Exception {
            this.share = share;
            this.worker = factory.open(thread, tensor -> done.accept(tensor), owner);
        }
    }

    private record Run(int frames, DoubleStream latencies) {}

    private final List<Member> members = new ArrayList<>();
    private final Resources owned = new Resources();
    private final ExecutorService threads;
    private double levelsOff = Double.NaN;

    private WorkerGroup(int count) {
        threads = Executors.newFixedThreadPool(count);
    }

    /** @param inputs what the workers' tensors are checked against; null for workers that give none */
    static WorkerGroup open(int count, Worker.Factory factory, Feed feed, @Nullable WorkloadData inputs)
            throws Exception {
        WorkerGroup group = new WorkerGroup(count);
        try {
            for (int thread = 0; thread < count; thread++) {
                group.members.add(new Member(factory, thread, feed.share(thread, count), group.owned));
            }
            if (inputs != null) {
                group.levelsOff = Collections.max(group.onEach(member -> () -> check(member, inputs)));
            }
            return group;
        } catch (Exception e) {
            group.close();
            throw e;
        }
    }

    @Override
    public TimedRound run(double seconds) throws Exception {
        Worker.Totals before = totals();
        long garbage = allocated();
        double cpu = TimedRound.cpuNow();
        long start = System.nanoTime();
        List<Run> runs = onEach(member -> () -> run(member, start + (long) (seconds * 1e9)));
        double took = (System.nanoTime() - start) / 1e9;
        Worker.Totals after = totals();
        return new TimedRound(
                runs.stream().mapToInt(Run::frames).sum(),
                took,
                TimedRound.cpuNow() - cpu,
                after.bytesUp() - before.bytesUp(),
                after.bytesDown() - before.bytesDown(),
                (double) (allocated() - garbage),
                after.allocations() - before.allocations(),
                TimedRound.median(runs.stream().flatMapToDouble(Run::latencies)));
    }

    /**
     * Runs until every camera has begun, and so has its decoder. Then it repeats, a few times at most, until a round
     * allocates no buffer and the JIT compiler is nearly idle.
     */
    @Override
    public void warmUp(double seconds) throws Exception {
        while (members.stream()
                .anyMatch(member -> member.share instanceof Feed.Cameras cameras && !cameras.haveAllBegun())) {
            run(seconds / 4);
        }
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
        owned.close();
    }

    private static double check(Member member, WorkloadData inputs) throws Exception {
        List<Double> levels = new ArrayList<>();
        member.done = tensor -> levels.add(inputs.levelsOff(levels.size(), tensor));
        for (int index = 0; index < WorkloadData.DISTINCT; index++) {
            member.worker.submit(member.share.get());
        }
        member.worker.drain();
        return Contender.requireWithin(
                levels.size() == WorkloadData.DISTINCT ? Collections.max(levels) : Double.NaN, inputs.tolerance());
    }

    private static Run run(Member member, long until) throws Exception {
        DoubleStream.Builder latencies = DoubleStream.builder();
        member.submitted.clear();
        member.done = tensor -> latencies.add((System.nanoTime() - member.submitted.remove()) / 1e9);
        int frames = 0;
        do {
            member.submitted.add(System.nanoTime());
            member.worker.submit(member.share.get());
            frames++;
        } while (System.nanoTime() - until < 0);
        member.worker.drain();
        return new Run(frames, latencies.build());
    }

    private <T> List<T> onEach(Function<Member, Callable<T>> task) throws Exception {
        List<T> results = new ArrayList<>();
        for (Future<T> result : threads.invokeAll(members.stream().map(task).toList())) {
            try {
                results.add(result.get());
            } catch (ExecutionException e) {
                throw e.getCause() instanceof Exception cause ? cause : e;
            }
        }
        return results;
    }

    private Worker.Totals totals() {
        return members.stream().map(member -> member.worker.totals()).reduce(Worker.Totals.NONE, Worker.Totals::plus);
    }

    private static long allocated() {
        ThreadMXBean all = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return Arrays.stream(all.getThreadAllocatedBytes(all.getAllThreadIds())).sum();
    }
}
