package io.tensorfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the script in an empty project, with stand-ins for Java and Maven. */
class LauncherTest {
    @TempDir
    Path directory;

    private final Map<String, String> environment = new HashMap<>();
    private Path root;

    @BeforeEach
    void layOutAProject() throws IOException {
        root = Files.createDirectory(directory.resolve("my project")).toRealPath();
        Files.createDirectories(root.resolve("cli/src/main"));
        for (String file : List.of("pom.xml", "cli/pom.xml", "cli/src/main/A.java")) {
            Files.createFile(root.resolve(file));
        }
        script(root.resolve("tensorfeed"), Files.readString(Path.of("../tensorfeed")));
        Files.createSymbolicLink(directory.resolve("link"), Path.of("my project/tensorfeed"));
        script(directory.resolve("jdk/bin/java"), """
                #!/bin/sh
                if [ "$1" = -version ]; then echo "openjdk version \\"$VERSION\\"" >&2; exit; fi
                printf '%s\\n' "$@"; exit 7
                """);
        script(directory.resolve("bin/mvn"), """
                #!/bin/sh
                mkdir -p cli/target/lib bench/target
                touch cli/target/tensorfeed-cli.jar bench/target/tensorfeed-bench.jar
                echo "maven says $FAULT"; [ -z "$FAULT" ]
                """);
        environment.put("JAVA_HOME", directory.resolve("jdk").toString());
        environment.put("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
        environment.put("TENSORFEED_JAVA_OPTS", " -Xmx1g  -Da=*");
        environment.put("VERSION", "17.0.9");
    }

    @Test
    void throughALinkItBuildsOnceAndPassesArgumentsAndStatusOn() throws Exception {
        Run first = run();
        assertThat(first.status()).isEqualTo(7);
        assertThat(first.err()).contains("building");
        assertThat(first.out().lines())
                .containsExactly(
                        "-Xmx1g",
                        "-Da=*",
                        "-cp",
                        root + "/cli/target/tensorfeed-cli.jar:" + root + "/bench/target/tensorfeed-bench.jar:" + root
                                + "/cli/target/lib/*",
                        Main.class.getName(),
                        "two words");
        assertThat(run()).isEqualTo(new Run(7, first.out(), ""));
    }

    @Test
    void aNewerSourceRebuildsWithoutTheOldLibraries() throws Exception {
        run();
        Path stale = Files.createFile(root.resolve("cli/target/lib/old.jar"));
        Files.setLastModifiedTime(
                root.resolve("cli/src/main/A.java"), FileTime.from(Instant.now().plusSeconds(60)));
        assertThat(run().err()).contains("building");
        assertThat(stale).doesNotExist();
    }

    @Test
    void aFailedBuildShowsWhyAndWhatItLeftIsNeverRun() throws Exception {
        environment.put("FAULT", "no compiler");
        Run run = run();
        assertThat(run.status()).isOne();
        assertThat(run.err()).contains("maven says no compiler", "the build failed");
        assertThat(run.out()).isEmpty();
        assertThat(run()).isEqualTo(run);
    }

    @Test
    void inTheArchiveItRunsTheJarsBesideItAndBuildsNothing() throws Exception {
        Files.delete(root.resolve("pom.xml"));
        assertThat(run().err()).contains("neither a checkout nor bin/ of the archive");

        Path lib = Files.createDirectory(root.resolveSibling("lib"));
        Path jar = Files.createFile(lib.resolve("tensorfeed-cli.jar"));
        Run run = run();
        assertThat(run.err()).isEmpty();
        assertThat(run.out().lines())
                .containsSequence("-cp", jar + ":" + lib + "/tensorfeed-bench.jar:" + lib + "/*", Main.class.getName());
    }

    @Test
    void anOldOrMissingJavaIsNamed() throws Exception {
        environment.put("VERSION", "1.8.0_392");
        assertThat(run().err()).contains("is Java 8; install JDK 17");
        environment.put("JAVA_HOME", directory.toString());
        assertThat(run().err()).contains("has no bin/java");
    }

    private Run run() throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(directory.resolve("link").toString(), "two words");
        builder.directory(directory.toFile()).environment().putAll(environment);
        Process process = builder.start();
        String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Run(process.waitFor(), out, err);
    }

    private static void script(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }

    private record Run(int status, String out, String err) {}
}
