package io.tensorfeed.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The Java source of all modules, without their tests. */
final class SourceFiles {
    private SourceFiles() {}

    /** Each file under its qualified name, in which a package's own is {@code PACKAGE.package-info}. */
    static Map<String, Path> byName() throws IOException {
        List<Path> roots;
        try (Stream<Path> modules = Files.list(Path.of(".."))) {
            roots = modules.map(module -> module.resolve("src/main/java"))
                    .filter(Files::isDirectory)
                    .toList();
        }
        Map<String, Path> files = new TreeMap<>();
        for (Path root : roots) {
            try (Stream<Path> all = Files.walk(root)) {
                all.filter(file -> file.toString().endsWith(".java"))
                        .forEach(file -> files.put(
                                root.relativize(file)
                                        .toString()
                                        .replaceFirst("\\.java$", "")
                                        .replaceAll("[/\\\\]", "."),
                                file));
            }
        }
        return files;
    }
}
