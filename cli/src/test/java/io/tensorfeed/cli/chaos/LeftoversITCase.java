package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.chaos.ProbedTaskManager.Status;
import io.tensorfeed.cli.chaos.agent.Hooks;
import io.tensorfeed.cli.cluster.Await;
import io.tensorfeed.cli.cluster.ClusterJob;
import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.job.config.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A TaskManager outlives its tasks and its jobs, so whatever one leaves behind adds up. */
@EnabledOnOs(OS.LINUX)
@Tag("chaos")
class LeftoversITCase {
    private static final int RESTARTS = 50;

    /** A context that was not destroyed would keep tens of MiB at each restart. */
    private static final long RESIDENT_SLACK = 400L << 20;

    /** Less than one context. */
    private static final long GPU_SLACK = 64L << 20;

    /** Those of Flink, the JDK and the bindings in lib/, one set for the process, which start only when there is work. */
    private static final Pattern POOLS = Pattern.compile(
            "flink-.*|Flink-.*|ForkJoinPool\\.commonPool.*|process reaper.*|Java2D Disposer|JavaCPP Deallocator|CompletableFutureDelayScheduler"
                    // The one timer of the TaskManager's RPC endpoint, which may start just after it has registered.
                    + "|taskmanager_0-main-scheduler-thread-1"
                    // The timer of the TaskManager's slots, which has no name of its own.
                    + "|pool-\\d-thread-1");

    @RegisterExtension
    final Site site = new Site();

    /** Judged at the end, so that one run shows everything. */
    private final List<String> leftovers = new ArrayList<>();

    private long gpuAtFirst;

    @Test
    void stopRestartsAndCancelLeaveNoThreadContextOrMemoryBehind() throws Exception {
        Map<String, String> settings =
                Map.of("restart-strategy.fixed-delay.delay", "0ms", "web.exception-history-size", "1000");
        try (Rig rig = new Rig(site, Delivery.EXACTLY_ONCE, settings, "retry.backoff.ms: 5")) {
            // With the whole heap resident from the start, growth is native memory.
            ProbedTaskManager taskManager = rig.startTaskManager("-Xms768m", "-XX:+AlwaysPreTouch");
            // One partition, so that even a short life meets both raw and JPEG frames.
            rig.startCameras(1, 1, Camera.Kind.NV12, Camera.Kind.JPEG);
            List<String> idle = taskManager.awaitRegistered().status().threads();
            gpuAtFirst = GpuMemory.usedBytes();

            ClusterJob first = rig.submit(1);
            rig.run(first, 20);
            Status running = taskManager.status();
            assertThat(strangers(running, idle)).isNotEmpty();
            assertThat(running.nativeUsage().get("contexts")).isEqualTo(TestBackend.CUDA ? 1 : 0);
            assertThat(GpuMemory.usedBytes() - gpuAtFirst > GPU_SLACK).isEqualTo(TestBackend.CUDA);
            String savepoint = first.stopWithSavepoint();
            long before = inspect("a stop with a savepoint", taskManager, idle);

            taskManager.failTasks(RESTARTS);
            ClusterJob second = rig.submit(1, "--fromSavepoint", savepoint);
            for (int left = RESTARTS; left > 0; left--) {
                int was = left;
                Await.until("a restart", () -> taskManager.status().number("failuresLeft") < was);
            }
            rig.catchUp(second);
            assertThat(second.failures())
                    .filteredOn(cause -> cause.contains(Hooks.PLANTED_FAILURE))
                    .hasSize(RESTARTS);
            second.cancel();
            long after = inspect(RESTARTS + " restarts and a cancel", taskManager, idle);

            rig.audit();
            assertThat(leftovers).isEmpty();
            assertThat(after - before).as("growth of resident memory").isLessThan(RESIDENT_SLACK);
        }
    }

    /** Notes what is left, and returns the resident memory. */
    private long inspect(String after, ProbedTaskManager taskManager, List<String> idle) throws Exception {
        long deadline = System.nanoTime() + Await.PATIENCE.toNanos() / 4;
        Await.until(
                "the job's threads to end",
                () -> strangers(taskManager.status(), idle).isEmpty() || System.nanoTime() - deadline > 0);
        Status status = taskManager.collect();
        long resident = Jvm.residentBytes(taskManager.jvm().process().pid());
        List<String> threads = strangers(status, idle);
        long gpu = GpuMemory.usedBytes() - gpuAtFirst;
        String report =
                "After %s: %d converters have run and %d are open; threads left %s; %s; heap %d MiB, resident %d MiB, GPU %d MiB"
                        .formatted(
                                after,
                                status.number("lives"),
                                status.number("open"),
                                threads,
                                status.nativeUsage(),
                                status.number("heap") >> 20,
                                resident >> 20,
                                gpu >> 20);
        System.out.println(report);
        if (!threads.isEmpty()
                || status.number("open") > 0
                || gpu > GPU_SLACK
                || status.nativeUsage().values().stream().anyMatch(count -> count != 0)) {
            leftovers.add(report);
        }
        return resident;
    }

    private static List<String> strangers(Status status, List<String> idle) {
        return status.threads().stream()
                .filter(name -> !idle.contains(name) && !POOLS.matcher(name).matches())
                .toList();
    }
}
