package io.tensorfeed.cuda.jcuda;

import io.tensorfeed.cuda.driver.Driver;
import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.engine.BackendUnavailableException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads the real driver. It names no JCuda class, so that it can say when they are missing. */
public final class NativeLibrary {
    static final String UPGRADE = "upgrade the NVIDIA driver to 560 or later";

    private static final Logger LOG = LoggerFactory.getLogger(NativeLibrary.class);

    private NativeLibrary() {}

    /**
     * Starts the driver.
     *
     * @throws BackendUnavailableException saying what this machine lacks
     */
    public static synchronized Driver load() {
        // JCuda unpacks its library to a fixed name, where another process could load it half written.
        Path lockFile = Path.of(System.getProperty("java.io.tmpdir"), "tensorfeed-jcuda.lock");
        try (FileChannel channel = FileChannel.open(
                        lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
                FileLock ignored = channel.lock()) {
            return start();
        } catch (IOException | OverlappingFileLockException e) {
            LOG.debug("Loading JCuda without a lock", e);
            return start();
        }
    }

    private static Driver start() {
        try {
            return new JcudaDriver();
        } catch (LinkageError e) {
            throw new BackendUnavailableException("CUDA cannot be used: " + explain(e), e);
        } catch (DriverException e) {
            throw new BackendUnavailableException("CUDA cannot be used: " + e.getMessage(), e);
        }
    }

    static String explain(LinkageError error) {
        if (error.getCause() instanceof ClassNotFoundException) {
            return "JCuda is not on the class path; put its jars in Flink's lib/";
        }
        if (String.valueOf(error.getMessage()).contains("another classloader")) {
            return "JCuda is loaded by another job; put its jars in Flink's lib/, not in a job's jar";
        }
        if (String.valueOf(error.getMessage()).contains("undefined symbol")) {
            return "the NVIDIA driver is too old; " + UPGRADE;
        }
        return "no NVIDIA driver was found (libcuda.so.1, on Linux x86-64); install one of 560 or later and give this process a GPU, or set backend: cpu";
    }
}
