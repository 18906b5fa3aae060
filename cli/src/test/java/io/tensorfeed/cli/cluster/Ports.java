package io.tensorfeed.cli.cluster;

import java.io.IOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Ports that stay free while their server is down. */
public final class Ports {
    /** Holding a number's UDP port tells test runs in other processes that its TCP port is spoken for. */
    private static final List<DatagramSocket> CLAIMS = new ArrayList<>();

    private Ports() {}

    /** A port below those that the kernel gives to outgoing connections. */
    public static synchronized int reserve() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        for (int attempt = 1; ; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 32_000);
            try {
                CLAIMS.add(new DatagramSocket(port, loopback));
                new ServerSocket(port, 1, loopback).close();
                return port;
            } catch (BindException e) {
                if (attempt == 100) {
                    throw e;
                }
            }
        }
    }
}
