package io.tensorfeed.cli.embedded;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** The one address that the embedded servers listen on. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    private Loopback() {}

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
