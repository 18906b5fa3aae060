package io.tensorfeed.cli.demo;

import io.tensorfeed.cli.embedded.LocalJob;
import io.tensorfeed.cli.embedded.LocalStack;
import io.tensorfeed.cli.embedded.Loopback;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.WhenFull;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Goes on after the demo's checks, on fresh servers: live cameras, the console, and a configuration to apply.
 *
 * @param consolePort null for the usual one
 */
public record LiveDemo(Demo demo, @Nullable Integer consolePort) {
    private static final Duration FRAME_TIME = Duration.ofSeconds(1).dividedBy(LiveCamera.RATE);

    /** Says how to get it. */
    public void offer() {
        new DemoReport(demo.out()).line("Next", "demo --live goes on with live cameras, in a web console");
    }

    /** Returns when the stack is stopped. The checks must have run, since they unpack the model. */
    @SuppressWarnings("FutureReturnValueIgnored") // A frame that is lost shows in the console, as a gap.
    public void run(LocalStack stack) throws Exception {
        DemoReport report = new DemoReport(demo.out());
        demo.out().println();
        report.line("Live", "starting cameras, some of them broken; Ctrl-C ends the demo");
        stack.clear();
        Path file = stack.file("demo.yaml");
        int port = Loopback.freePort();
        String settings = IOUtils.resourceToString("/io/tensorfeed/cli/demo/demo.yaml", StandardCharsets.UTF_8);
        Files.writeString(file, settings.replace("PORT", String.valueOf(port)));
        JobConfig config =
                ConfigLoader.load(file, Map.of()).withBackend(demo.backend()).withParallelism(demo.slots());
        // The checks have given the warnings.
        PrintWriter quiet = new PrintWriter(Writer.nullWriter());
        LocalJob local = LocalJob.prepare(stack, config, port, LocalJob.BOUNDED_ON_DISK, quiet);
        String console = local.serveConsole(consolePort);
        List<LiveCamera> cameras = LiveCamera.all(Demo.kinds(quiet));
        RunningJob job = local.start();

        String command = Objects.requireNonNullElse(System.getenv("TENSORFEED_COMMAND"), "tensorfeed");
        report.line("Console", console + " (click a broken camera for its cure)");
        report.line("Change", "edit a recipe in " + file + ", and watch a camera while you run");
        report.line("", "  " + forShell(command) + " apply " + forShell(file.toString()));
        FrameProducer producer = FrameProducer.builder(
                        local.broker().clientProperties(),
                        config.topics().frames().get(0))
                .whenFull(WhenFull.DROP_OLDEST)
                .build();
        try {
            long due = System.nanoTime();
            for (long tick = 0; !stack.isClosing(); tick++) {
                job.requireAlive();
                for (LiveCamera camera : cameras) {
                    camera.record(tick).ifPresent(record -> producer.send(camera.id(), record));
                }
                due = Math.max(due + FRAME_TIME.toNanos(), System.nanoTime());
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            }
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private static String forShell(String word) {
        return word.matches("[\\w./:@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
