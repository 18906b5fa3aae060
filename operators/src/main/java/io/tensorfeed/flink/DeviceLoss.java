package io.tensorfeed.flink;

import io.tensorfeed.engine.FatalDeviceException;
import java.time.Duration;
import java.util.Arrays;
import org.apache.flink.configuration.ClusterOptions;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a TaskManager whose process can no longer use the GPU, so that it is replaced. */
final class DeviceLoss {
    static final int EXIT_STATUS = 86;

    private static final Logger LOG = LoggerFactory.getLogger(DeviceLoss.class);

    /** A broken driver can hang the task's cleanup. */
    private static final Duration TASK_PATIENCE = Duration.ofSeconds(10);

    private DeviceLoss() {}

    /**
     * Cleans up, logs the failure, and returns what the task must throw. A process that is more than a TaskManager, as
     * a MiniCluster's is, is not ours to end; there the job fails for good, since every restart would fail too.
     */
    static RuntimeException handle(FatalDeviceException failure, Runnable cleanUp, Environment task) {
        boolean exits = isTaskManagerProcess();
        if (exits) {
            Thread taskThread = Thread.currentThread();
            thread(() -> exitAfter(taskThread, failure, task)).start();
        }
        try {
            cleanUp.run();
        } catch (RuntimeException e) {
            if (e != failure) {
                failure.addSuppressed(e);
            }
        }
        if (!exits) {
            return new SuppressRestartsException(failure);
        }
        LOG.error(
                "The GPU is lost to this process, so the TaskManager will exit with status {}.", EXIT_STATUS, failure);
        return failure;
    }

    /** Flink's standalone, Kubernetes and YARN TaskManagers all wait for their end in this method. */
    private static boolean isTaskManagerProcess() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(call -> call.getClassName().equals(TaskManagerRunner.class.getName())
                        && call.getMethodName().equals("runTaskManagerProcessSecurely"));
    }

    /**
     * The task ends first, so that the JobManager records its failure and not a lost TaskManager. Flink's own shutdown
     * then gives up the slots at once, where a bare exit would be noticed only by missed heartbeats. That shutdown
     * always exits with 1, which only a hook can change.
     */
    private static void exitAfter(Thread taskThread, FatalDeviceException failure, Environment task) {
        try {
            taskThread.join(TASK_PATIENCE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Runtime runtime = Runtime.getRuntime();
        if (task.getTaskManagerInfo().getConfiguration().get(ClusterOptions.HALT_ON_FATAL_ERROR)) {
            // Flink would halt, and run no hook.
            runtime.halt(EXIT_STATUS);
        }
        runtime.addShutdownHook(thread(() -> runtime.halt(EXIT_STATUS)));
        task.getTaskManagerActions().notifyFatalError("The GPU is lost to this process.", failure);
    }

    /** It inherits no thread-local, since Flink may forbid an exit to the threads that a task starts. */
    private static Thread thread(Runnable work) {
        return new Thread(null, work, "tensorfeed-exit", 0, false);
    }
}
