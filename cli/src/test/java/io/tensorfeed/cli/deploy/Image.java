package io.tensorfeed.cli.deploy;

import io.tensorfeed.cli.cluster.Distribution;
import io.tensorfeed.cli.cluster.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A folder that stands for a container's root: a Flink distribution, and what the Dockerfile copies from the build. */
record Image(Path root) {
    static Image build(Site site) throws IOException {
        Image image = new Image(site.folder("tmp/image"));
        Distribution flink = Distribution.find();
        Path lib = Files.createDirectories(image.path("/opt/flink/lib"));
        for (Path jar : flink.lib()) {
            Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
        }
        Files.createSymbolicLink(image.path("/opt/flink/plugins"), flink.home().resolve("plugins"));
        for (String line : Files.readAllLines(Platform.DEPLOY.resolve("Dockerfile"))) {
            if (line.startsWith("COPY ") && !line.contains("--from=")) {
                String[] words = line.split(" ");
                Path folder = Files.createDirectories(image.path(words[words.length - 1]));
                for (Path file : files(Platform.ROOT.resolve(words[words.length - 2]))) {
                    Files.copy(file, folder.resolve(file.getFileName()));
                }
            }
        }
        // The one thing of the driver's that Flink's discovery script needs.
        if (!image.write("/usr/bin/nvidia-smi", "#!/bin/sh\necho 0\n").toFile().setExecutable(true)) {
            throw new IOException("cannot make nvidia-smi executable");
        }
        return image;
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
