package io.tensorfeed.cli.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The ZooKeeper that Flink ships, for high availability. */
public final class ZooKeeper {
    private ZooKeeper() {}

    /** Starts it, and returns the settings with which a {@link FlinkCluster} uses it. */
    public static Map<String, String> start(Site site) throws IOException {
        int port = Ports.reserve();
        Path settings = Files.writeString(
                site.directory().resolve("zoo.cfg"), """
        clientPortAddress=127.0.0.1
        clientPort=%d
        dataDir=%s
        tickTime=1000
        admin.enableServer=false
        """.formatted(port, site.folder("tmp/zookeeper")));
        site.start(
                "zookeeper",
                Distribution.find().lib(),
                Map.of(),
                List.of(
                        "-Xmx128m",
                        "org.apache.flink.runtime.zookeeper.FlinkZooKeeperQuorumPeer",
                        "--peerId",
                        "1",
                        "--zkConfigFile",
                        settings.toString()));
        return Map.of(
                "high-availability.type",
                "zookeeper",
                "zookeeper.sasl.disable",
                "true",
                "high-availability.storageDir",
                site.folder("high-availability").toUri().toString(),
                "high-availability.zookeeper.quorum",
                "127.0.0.1:" + port,
                "high-availability.zookeeper.client.session-timeout",
                "8s",
                "high-availability.zookeeper.client.tolerate-suspended-connections",
                "true");
    }
}
