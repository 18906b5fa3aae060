package io.tensorfeed.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Where there is no Maven the cluster's tests put a jar together, which proves something only if it is the same. */
@EnabledIfSystemProperty(named = "tensorfeed.test.jobTarget", matches = ".+")
class JobJarITCase {
    @RegisterExtension
    final Site site = new Site();

    @Test
    void theAssembledJarHasThePackagedJarsClassesAndBindings() throws IOException {
        JobJar packaged = JobJar.find(site);
        JobJar assembled = JobJar.assemble(site.directory().resolve("assembled.jar"));

        Set<String> wanted = contents(packaged.jar());
        Set<String> found = contents(assembled.jar());
        assertThat(wanted.stream().filter(name -> !found.contains(name))).isEmpty();
        assertThat(found.stream().filter(name -> !wanted.contains(name))).isEmpty();
        assertThat(names(assembled.bindings())).containsExactlyInAnyOrderElementsOf(names(packaged.bindings()));
    }

    private static Set<String> contents(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            return jar.stream()
                    .filter(entry -> !entry.getName().matches("META-INF/.*|.*/|.*\\.(so|dll|dylib)"))
                    .map(JarEntry::getName)
                    .collect(Collectors.toSet());
        }
    }

    private static List<Path> names(List<Path> jars) {
        return jars.stream().map(Path::getFileName).toList();
    }
}
