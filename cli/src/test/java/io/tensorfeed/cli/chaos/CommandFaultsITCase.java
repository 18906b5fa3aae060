package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.cli.Main;
import io.tensorfeed.cli.chaos.agent.Hooks;
import io.tensorfeed.cli.cluster.ClassPath;
import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.cli.cluster.Ports;
import io.tensorfeed.cli.cluster.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands that convert in their own process, each of which loses its device in the middle of its frames. */
@Tag("chaos")
class CommandFaultsITCase {
    private static final int FRAMES = 40;
    private static final int FATAL_FRAME = 6;

    @RegisterExtension
    final Site site = new Site();

    @BeforeEach
    void writeFrames() throws IOException {
        Path folder = site.directory();
        Files.writeString(folder.resolve("job.yaml"), "recipes: {small: {width: 32, height: 32}}");
        FrameFile.write(folder, Collections.nCopies(FRAMES, "cam"));
    }

    @Test
    void convertStopsWithTheFirstFailure() throws Exception {
        requireStopped(doomed("convert", FrameFile.NAME, "--config=job.yaml", "--out=out"));

        assertThat(Files.readAllLines(site.directory().resolve("out/events.jsonl")))
                .as("the events of the frames that were done")
                .hasSizeBetween(1, FRAMES - 1)
                .allMatch(event -> event.contains("accepted"));
    }

    @Test
    void theDemoStopsWithTheFirstFailure() throws Exception {
        requireStopped(doomed("demo", "--frames=6"));
    }

    @Test
    void upStopsWithTheFirstFailure() throws Exception {
        int port = Ports.reserve();
        Jvm up = doomed("up", "--config=job.yaml", "--port=" + port);
        up.await("it is ready", () -> up.log().contains("is ready"));

        start("send", List.of(Main.class.getName(), "send", FrameFile.NAME, "--bootstrap=127.0.0.1:" + port));

        requireStopped(up);
    }

    private Jvm doomed(String command, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                AgentJar.option(site, Ports.reserve()),
                "-D" + Hooks.POISON_PROPERTY + "=" + FATAL_FRAME,
                Main.class.getName(),
                command,
                "--backend=" + TestBackend.NAME));
        arguments.addAll(List.of(options));
        return start(command, arguments);
    }

    private Jvm start(String role, List<String> arguments) throws IOException {
        return site.start(role, ClassPath.entries(), Map.of(), arguments);
    }

    private static void requireStopped(Jvm command) throws Exception {
        int status = command.awaitExit();
        List<String> lines = command.log().lines().toList();
        String last = lines.get(lines.size() - 1);
        System.out.println(command.name() + " exited with " + status + ", and said: " + last);

        assertThat(status).isEqualTo(ExitStatus.FAILED);
        assertThat(last).startsWith("tensorfeed: ").contains(TestBackend.FAULT);
        assertThat(lines).as("stack traces").noneMatch(line -> line.startsWith("\tat "));
    }
}
