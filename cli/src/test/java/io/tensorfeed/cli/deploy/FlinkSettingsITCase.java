package io.tensorfeed.cli.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Distribution;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.flink.configuration.ConfigOption;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Flink ignores a key that it does not know, so a running cluster does not show one that is misspelt. */
@Tag("chaos")
@EnabledIfSystemProperty(named = "tensorfeed.test.deploy", matches = "true")
class FlinkSettingsITCase {
    @Test
    void everyDeployedKeyIsOneThatFlinkDeclares() throws Exception {
        List<Pattern> declared = declaredKeys();
        List<String> keys = new ArrayList<>(List.of("taskmanager.memory.jvm-overhed.min"));
        Platform.all().forEach(platform -> keys.addAll(platform.flink().keySet()));

        assertThat(keys)
                .filteredOn(key ->
                        declared.stream().noneMatch(known -> known.matcher(key).matches()))
                .containsExactly("taskmanager.memory.jvm-overhed.min");
    }

    private static List<Pattern> declaredKeys() throws Exception {
        Path dist = Distribution.find().lib().stream()
                .filter(jar -> jar.getFileName().toString().startsWith("flink-dist"))
                .findFirst()
                .orElseThrow();
        // A reporter's keys are declared without their prefix; the scrape in ComposeITCase proves them.
        List<Pattern> keys = new ArrayList<>(List.of(Pattern.compile("metrics\\.reporter\\.prom\\..+")));
        // The Kubernetes operator reads this one, and its jar is not here.
        keys.add(Pattern.compile(Pattern.quote("kubernetes.operator.job.restart.failed")));
        try (JarFile jar = new JarFile(dist.toFile());
                URLClassLoader loader =
                        new URLClassLoader(new URL[] {dist.toUri().toURL()})) {
            for (String name : jar.stream().map(JarEntry::getName).toList()) {
                if (name.matches("org/apache/flink/(kubernetes/)?configuration/\\w+Options\\.class")) {
                    for (Field field : loader.loadClass(
                                    name.replace(".class", "").replace('/', '.'))
                            .getFields()) {
                        if (Modifier.isStatic(field.getModifiers())
                                && field.get(null) instanceof ConfigOption<?> option) {
                            keys.add(Pattern.compile(
                                    option.key().replace(".", "\\.").replace("<resource_name>", "gpu")));
                        }
                    }
                }
            }
        }
        return keys;
    }
}
