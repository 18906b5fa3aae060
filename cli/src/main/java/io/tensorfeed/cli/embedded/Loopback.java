package io.tensorfeed.cli.embedded;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** The one address that the embedded servers listen on. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    private static final String HOSTS_PROPERTY = "jdk.net.hosts.file";
    private static final Path OWN_NAME = Path.of("/proc/sys/kernel/hostname");

    private Loopback() {}

    /**
     * Makes this JVM resolve its machine's name to loopback, and ask no name server. Flink looks that name up whatever
     * it is told, which hangs or fails on a machine with no network. It takes effect on Linux, and only before the
     * JVM's first use of an address.
     *
     * @param directory holds the table of names, and must outlive the servers
     */
    public static void resolveOwnName(Path directory) throws IOException {
        if (System.getProperty(HOSTS_PROPERTY) == null && Files.isReadable(OWN_NAME)) {
            // By lines: the kernel answers only a read that starts at the beginning.
            String name = String.join("", Files.readAllLines(OWN_NAME));
            Path hosts = Files.writeString(directory.resolve("hosts"), HOST + " localhost " + name + "\n");
            System.setProperty(HOSTS_PROPERTY, hosts.toString());
        }
    }

    /** A port that was free a moment ago. */
    public static int freePort() throws IOException {
        return requireFree(0);
    }

    /** The broker would notice a taken port only after seconds of starting up, and bury it in its log. */
    static int requireFree(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (BindException e) {
            // Not the system's "Address already in use": scripts wait for a line that contains "ready".
            throw new IOException(
                    "cannot listen on " + HOST + ":" + port
                            + ": the port is taken, or reserved for root; stop what is using it, or choose another with --port");
        }
    }
}
