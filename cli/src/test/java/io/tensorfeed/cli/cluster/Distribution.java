package io.tensorfeed.cli.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The jars that Flink's processes start from: those of a real distribution, or else Maven's. */
public record Distribution(@Nullable Path home, List<Path> lib) {
    private static final String PROPERTY = "tensorfeed.test.distribution";
    private static final String ADVICE = "Set FLINK_HOME to a Flink 2.2 distribution. With micromamba installed,"
            + " `export FLINK_HOME=$(.ci/flink-home)` gets one from conda-forge.";

    /** Flink's modules and what they depend on; none of ours, and nothing of Kafka. */
    private static final String FROM_MAVEN =
            "flink-(?!connector-kafka|test-|table-|.*-tests\\.jar).*|slf4j-(api|simple)|kryo|minlog|objenesis"
                    + "|reflectasm|javassist|jsr305|snappy-java|lz4-java|snakeyaml-engine|async-profiler"
                    + "|commons-(cli|collections|compress|io|lang3|math3|text)";

    /** The distribution in FLINK_HOME if the property {@value #PROPERTY} is true, and otherwise Maven's jars. */
    public static Distribution find() throws IOException {
        if (!Boolean.getBoolean(PROPERTY)) {
            return new Distribution(null, ClassPath.jars(FROM_MAVEN));
        }
        String named = System.getenv().getOrDefault("FLINK_HOME", "").strip();
        if (named.isEmpty()) {
            throw new IOException("these tests need Flink. " + ADVICE);
        }
        Path home = Path.of(named).toAbsolutePath();
        Path lib = home.resolve("lib");
        try (Stream<Path> files = Files.isDirectory(lib) ? Files.list(lib) : Stream.empty()) {
            List<Path> jars = files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
            if (jars.stream().noneMatch(jar -> jar.getFileName().toString().startsWith("flink-dist"))) {
                throw new IOException("there is no flink-dist jar in " + lib + ". " + ADVICE);
            }
            return new Distribution(home, jars);
        }
    }

    @Override
    public String toString() {
        return home == null ? "Maven's Flink jars" : "a Flink distribution";
    }
}
