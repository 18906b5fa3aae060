package io.tensorfeed.cli.cluster;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.Deflater;

/** The jar that is submitted, and the native bindings that go into Flink's {@code lib/}. */
public record JobJar(Path jar, List<Path> bindings) {
    /** Maven sets it to the job module's build folder. */
    private static final String TARGET = System.getProperty("tensorfeed.test.jobTarget", "");

    /** What the job's POM shades. A test compares the two. */
    private static final String SHADED = "flink-connector-kafka|kafka-clients|zstd-jni|lz4-java|snappy-java|avro"
            + "|jackson-(core|databind|annotations|datatype-jsr310|datatype-jdk8)|snakeyaml-engine|jspecify"
            + "|commons-(compress|io|lang3|text)";

    private static final String OURS = "io/tensorfeed/(?!cli/|testing/)(?!.*(Test|ITCase)[$.]|.*\\.(h264|hevc|onnx)).*";
    private static final String THEIRS = "(?!META-INF/MANIFEST.MF|.*module-info.class).*";

    /** The packaged jar under Maven; elsewhere, one with the same classes, put together from the class path. */
    public static JobJar find(Site site) throws IOException {
        if (TARGET.isBlank()) {
            return assemble(site.folder("tmp").resolve("job.jar"));
        }
        try (Stream<Path> bindings = Files.list(Path.of(TARGET, "flink-lib"))) {
            return new JobJar(Path.of(TARGET, "tensorfeed-flink-job.jar"), bindings.toList());
        }
    }

    static JobJar assemble(Path file) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, "io.tensorfeed.job.JobMain");
        try (JarOutputStream out =
                new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(file)), manifest)) {
            out.setLevel(Deflater.NO_COMPRESSION);
            Set<String> written = new HashSet<>();
            for (Path entry : ClassPath.entries()) {
                if (Files.isDirectory(entry) || entry.getFileName().toString().startsWith("tensorfeed")) {
                    copy(entry, OURS, written, out);
                }
            }
            for (Path library : ClassPath.jars(SHADED)) {
                copy(library, THEIRS, written, out);
            }
        }
        return new JobJar(file, ClassPath.jars("jcuda|jcuda-natives|cuda|ffmpeg|javacpp|jna|onnxruntime"));
    }

    /** Copies the files of a folder or a jar whose names match, unless they have been written. */
    public static void copy(Path entry, String names, Set<String> written, JarOutputStream out) throws IOException {
        try (FileSystem jar = Files.isDirectory(entry) ? null : FileSystems.newFileSystem(entry)) {
            Path root = jar == null ? entry.toRealPath() : jar.getPath("/");
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    String name = root.relativize(file).toString();
                    if (name.matches(names) && written.add(name)) {
                        out.putNextEntry(new JarEntry(name));
                        Files.copy(file, out);
                    }
                }
            }
        }
    }
}
