package io.tensorfeed.cli.cluster;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The tests' own class path. */
public final class ClassPath {
    private ClassPath() {}

    public static List<Path> entries() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath())
                .toList();
    }

    /** The jars whose names, up to the version, match the pattern. */
    static List<Path> jars(String artifacts) {
        return entries().stream()
                .filter(entry -> entry.getFileName().toString().matches("(" + artifacts + ")-\\d.*\\.jar"))
                .toList();
    }
}
