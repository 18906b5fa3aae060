package io.tensorfeed.cli.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Distribution;
import io.tensorfeed.cli.cluster.Site;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder that stands for a container's root: a Flink distribution, and what the Dockerfile copies from the build and from Maven. */
record Image(Path root) {
    static Image build(Site site) throws IOException, InterruptedException {
        Image image = new Image(site.folder("tmp/image"));
        Distribution flink = Distribution.find();
        Path lib = Files.createDirectories(image.path("/opt/flink/lib"));
        for (Path jar : flink.lib()) {
            Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
        }
        Files.createSymbolicLink(image.path("/opt/flink/plugins"), flink.home().resolve("plugins"));
        for (String line : Files.readAllLines(Platform.DEPLOY.resolve("Dockerfile"))) {
            List<String> words = List.of(line.split(" "));
            if (line.startsWith("RUN mvn ")) {
                fetch(line.substring("RUN ".length()), site.folder("tmp/stage"));
            } else if (line.startsWith("COPY ") && !line.contains("--from=cuda")) {
                String source = words.get(words.size() - 2);
                Path folder = image.path(words.get(words.size() - 1));
                if (line.contains("--from=")) {
                    copy(site.folder("tmp/stage").resolve(source.substring(1)), folder);
                } else {
                    assertThat(Files.readAllLines(Platform.DEPLOY.resolve("Dockerfile.dockerignore")))
                            .contains("!" + source.replaceAll("/$", ""));
                    copy(Platform.ROOT.resolve(source), folder);
                    if (Files.exists(additions(site).resolve(source))) {
                        copy(additions(site).resolve(source), folder);
                    }
                }
            }
        }
        // The one thing of the driver's that Flink's discovery script needs.
        if (!image.write("/usr/bin/nvidia-smi", "#!/bin/sh\necho 0\n").toFile().setExecutable(true)) {
            throw new IOException("cannot make nvidia-smi executable");
        }
        return image;
    }

    /** What a test puts here counts as part of the checkout that the image is built in. */
    static Path additions(Site site) throws IOException {
        return site.folder("tmp/checkout");
    }

    /** Runs a build stage's Maven command, with a folder for the stage's root. */
    private static void fetch(String command, Path stage) throws IOException, InterruptedException {
        Process maven = new ProcessBuilder(Stream.of(command.split(" "))
                        .map(word -> word.replace("=/", "=" + stage + "/"))
                        .toList())
                .directory(stage.toFile())
                .redirectErrorStream(true)
                .start();
        String said = new String(maven.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(maven.waitFor()).as("%s", said).isZero();
    }

    private static void copy(Path source, Path folder) throws IOException {
        Path base = Files.isDirectory(source) ? source : source.getParent();
        for (Path file : files(source)) {
            Path target = folder.resolve(base.relativize(file));
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
        }
    }

    static List<Path> files(Path fileOrFolder) throws IOException {
        try (Stream<Path> all = Files.walk(fileOrFolder)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    Path path(String inContainer) {
        return root.resolve(inContainer.substring(1));
    }

    Path write(String inContainer, String text) throws IOException {
        Files.createDirectories(path(inContainer).getParent());
        return Files.writeString(path(inContainer), text);
    }

    /** Points the mounts that the text names into this folder. */
    String relocate(String text) {
        return text.replace("/etc/tensorfeed/", path("/etc/tensorfeed") + "/");
    }
}
