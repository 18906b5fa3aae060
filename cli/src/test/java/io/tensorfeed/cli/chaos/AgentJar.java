package io.tensorfeed.cli.chaos;

import io.tensorfeed.cli.chaos.agent.Agent;
import io.tensorfeed.cli.cluster.ClassPath;
import io.tensorfeed.cli.cluster.JobJar;
import io.tensorfeed.cli.cluster.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Packs the {@link Agent} for a site's processes. */
final class AgentJar {
    private AgentJar() {}

    /** The JVM option that loads the agent, and has it listen on this port. */
    static String option(Site site, int port) throws IOException {
        Path jar = site.folder("tmp").resolve("agent.jar");
        if (!Files.exists(jar)) {
            Manifest manifest = new Manifest();
            manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
            manifest.getMainAttributes().putValue("Premain-Class", Agent.class.getName());
            try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
                for (Path folder : ClassPath.entries()) {
                    if (Files.isDirectory(folder)) {
                        JobJar.copy(folder, Agent.class.getPackageName() + "/.*", new HashSet<>(), out);
                    }
                }
            }
        }
        return "-javaagent:" + jar + "=" + port;
    }
}
