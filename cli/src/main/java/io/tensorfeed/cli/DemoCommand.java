package io.tensorfeed.cli;

import io.tensorfeed.cli.demo.Demo;
import io.tensorfeed.cli.demo.LiveDemo;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Backend;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = {
            "Run cameras through an embedded Kafka broker and Flink, and check what comes out.",
            "Each camera has its own format and sends one broken frame. A model looks for the ball that they film."
                    + " It uses 2 slots unless told otherwise, and exits with 1 if a check fails.",
            "Typed at a terminal, it then goes on, with live cameras in the console, until interrupted."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed demo",
            "  tensorfeed demo --no-live --small-broker",
            "  tensorfeed demo --backend cuda --slots 4 --frames 200"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DemoCommand implements Callable<Integer> {
    private static final int DEFAULT_SLOTS = 2;

    /** Every frame and tensor stays on disk until the end: about 27 MB for one frame of each camera. */
    private static final int MAX_FRAMES = 1000;

    @Spec
    CommandSpec spec;

    @Mixin
    EmbeddedOptions embedded;

    @Option(names = "--frames", paramLabel = "N", description = "Frames from each camera (${DEFAULT-VALUE}).")
    int frames = 15;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "The PNG of inputs, with their boxes, beside decoded tensors (${DEFAULT-VALUE}).")
    Path out = Path.of("tensorfeed-demo.png");

    @Option(
            names = "--live",
            negatable = true,
            description = "Whether to go on after the checks; by default only if it was typed at a terminal.")
    @Nullable
    Boolean live;

    @Override
    public Integer call() throws Exception {
        // Or the JDK would load its X11 library wherever DISPLAY is set, though nothing is shown.
        System.setProperty("java.awt.headless", "true");
        Demo demo = new Demo(
                Objects.requireNonNullElse(embedded.backend, Backend.AUTO),
                embedded.slots(spec, DEFAULT_SLOTS),
                EmbeddedOptions.inRange(spec, "--frames", frames, 2, MAX_FRAMES),
                spec.commandLine().getOut());
        Path folder = out.toAbsolutePath().getParent();
        if (Files.isDirectory(out) || folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--out must name a file in a folder that can be written, not " + Text.quote(out.toString()));
        }
        PrintWriter err = spec.commandLine().getErr();
        LiveDemo liveDemo = new LiveDemo(demo, embedded.consolePort(spec));
        return embedded.withStack(false, stack -> {
            if (!demo.run(stack, out, err)) {
                return ExitStatus.FAILED;
            }
            if (Objects.requireNonNullElse(live, Boolean.parseBoolean(System.getenv("TENSORFEED_TYPED")))) {
                liveDemo.run(stack);
            } else {
                liveDemo.offer();
            }
            return ExitStatus.DONE;
        });
    }
}
