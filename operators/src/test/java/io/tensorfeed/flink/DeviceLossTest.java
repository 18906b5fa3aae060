package io.tensorfeed.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.engine.FatalDeviceException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.taskexecutor.TaskExecutorResourceUtils;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeviceLossTest {
    @Test
    void aTaskManagersOwnProcessLogsTheFirstFailureAndExitsWith86(@TempDir Path directory) throws Exception {
        Path log = directory.resolve("log");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + directory,
                        "-cp",
                        System.getProperty("java.class.path"),
                        DoomedTaskManager.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }

        assertThat(Files.readString(log))
                .containsSubsequence("status 86", "illegal address", "Suppressed", "cannot free", "task has ended");
        assertThat(process.exitValue()).isEqualTo(DeviceLoss.EXIT_STATUS);
    }

    /** A real TaskManager, beside which a task's thread meets the fault as soon as it calls for its JobManager. */
    static final class DoomedTaskManager {
        public static void main(String[] args) throws Exception {
            ServerSocket jobManager = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
            WatchedEnvironment environment = new WatchedEnvironment(name -> Set.of());
            // As the TaskManager's own handler does in the end.
            environment.onFatalError = () -> System.exit(1);
            new Thread(() -> {
                        try (Socket call = jobManager.accept()) {
                            Runnable cleanUp = () -> {
                                throw new IllegalStateException("cannot free");
                            };
                            throw DeviceLoss.handle(new FatalDeviceException("illegal address"), cleanUp, environment);
                        } catch (Exception e) {
                            System.err.println("the task has ended with " + e);
                        }
                    })
                    .start();
            Configuration settings = new Configuration()
                    .set(JobManagerOptions.ADDRESS, "127.0.0.1")
                    .set(JobManagerOptions.PORT, jobManager.getLocalPort())
                    .set(TaskManagerOptions.HOST, "127.0.0.1")
                    .set(TaskManagerOptions.BIND_HOST, "127.0.0.1")
                    .set(CoreOptions.TMP_DIRS, args[0]);
            TaskManagerRunner.runTaskManagerProcessSecurely(
                    TaskExecutorResourceUtils.adjustForLocalExecution(settings));
        }
    }
}
