package io.tensorfeed.cli.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.ShutdownHookUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns the embedded servers and their temporary folder, and removes all of them on close or on Ctrl-C. */
public final class LocalStack implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalStack.class);

    private final Thread hook = new Thread(this::release, "tensorfeed-cleanup");
    private final Deque<AutoCloseable> owned = new ArrayDeque<>();
    private final Path directory;
    private final Map<String, String> brokerSettings;
    private volatile boolean closing;

    private LocalStack(Path directory, Map<String, String> brokerSettings) {
        this.brokerSettings = brokerSettings;
        this.directory = directory;
        owned.push(() -> FileUtils.deleteDirectory(directory.toFile()));
    }

    /**
     * Starts no server yet.
     *
     * @param brokerSettings override the broker's own
     * @param reachesOut whether other hosts' names must resolve, at the price of needing a name server for this one's
     */
    public static LocalStack create(Map<String, String> brokerSettings, boolean reachesOut) throws IOException {
        LocalStack stack = new LocalStack(Files.createTempDirectory("tensorfeed-"), brokerSettings);
        Runtime.getRuntime().addShutdownHook(stack.hook);
        if (!reachesOut) {
            Loopback.resolveOwnName(stack.directory);
        }
        return stack;
    }

    /** Starts a broker on {@code port}, or on any free one for 0. */
    public EmbeddedBroker startBroker(int port) throws Exception {
        return own(() -> EmbeddedBroker.start(directory.resolve("kafka"), port, 0, brokerSettings));
    }

    public EmbeddedFlink startFlink(int slots) throws Exception {
        return own(() -> EmbeddedFlink.start(directory.resolve("flink"), slots));
    }

    /** Stops the servers and removes their data, so that others can be started. */
    public synchronized void clear() throws Exception {
        while (owned.size() > 1) {
            owned.pop().close();
        }
        FileUtils.deleteDirectory(directory.resolve("kafka").toFile());
    }

    /** A place for a file that is removed with the servers. */
    public Path file(String name) {
        return directory.resolve(name);
    }

    /** Whether the servers are being stopped, in which case a failure is the result of that and not news. */
    public boolean isClosing() {
        return closing;
    }

    /**
     * Starts something that the stack will stop. It holds the lock, so that Ctrl-C during a start waits for it and does
     * not delete files that are being written.
     */
    synchronized <T extends AutoCloseable> T own(Callable<T> start) throws Exception {
        if (closing) {
            throw new IOException("stopped while starting");
        }
        T server = start.call();
        owned.push(server);
        return server;
    }

    private synchronized void release() {
        closing = true;
        // The servers wait for their threads, which an interrupt would cut short.
        boolean interrupted = Thread.interrupted();
        while (!owned.isEmpty()) {
            try {
                owned.pop().close();
            } catch (Exception e) {
                LOG.warn("Could not clean up {} completely: {}", directory, e.toString());
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        release();
        ShutdownHookUtil.removeShutdownHook(hook, "the embedded servers", LOG);
    }
}
