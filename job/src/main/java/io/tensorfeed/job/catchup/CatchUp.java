package io.tensorfeed.job.catchup;

import io.tensorfeed.convert.FrameInput;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the converter when a source reader has read all that was written up to some time, as {@link
 * FrameInput.CaughtUp} inputs, so that a job that is behind does not report its cameras as silent. The reader calls it
 * on the task thread and never waits: the brokers are asked on another thread.
 */
public final class CatchUp implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(10);

    private final Map<TopicPartition, Long> nextOffsets = new ConcurrentHashMap<>();

    /** Waits to be emitted. Only each partition's latest is kept, so nothing piles up for a blocked reader. */
    private final Map<TopicPartition, FrameInput.CaughtUp> news = new ConcurrentHashMap<>();

    private volatile Runnable wake = () -> {};
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;
    private final Thread thread;

    private CatchUp(KafkaBrokers brokers, Duration silence) {
        thread = new Thread(() -> watch(brokers, silence), "tensorfeed-catch-up");
        thread.setDaemon(true);
        // Kafka's threads inherit it. The task's own is a wrapper, which throws at any use once the job has ended.
        thread.setContextClassLoader(CatchUp.class.getClassLoader());
        thread.setUncaughtExceptionHandler((dead, cause) -> {
            failure = cause;
            wake.run();
        });
    }

    public static CatchUp start(Properties consumer, Duration silence) {
        return start(new KafkaBrokers(consumer), silence);
    }

    static CatchUp start(KafkaBrokers brokers, Duration silence) {
        CatchUp catchUp = new CatchUp(brokers, silence);
        catchUp.thread.start();
        return catchUp;
    }

    /** Has {@code wake} run, on another thread, whenever {@link #emit} has something to give. */
    public void wakeWith(Runnable wake) {
        this.wake = wake;
    }

    /**
     * Notes the offset that the reader will read next, once it has emitted all earlier records. A negative offset, such
     * as the marker for "earliest", is ignored.
     */
    public void moved(String topic, int partition, long nextOffset) {
        if (nextOffset >= 0) {
            nextOffsets.put(new TopicPartition(topic, partition), nextOffset);
        }
    }

    /** It throws if the thread has died, since the job would otherwise go on blind to silent cameras. */
    public void emit(Consumer<FrameInput> out) {
        if (failure != null) {
            throw new IllegalStateException("the thread that tells silence from a backlog has died", failure);
        }
        if (!news.isEmpty()) {
            for (TopicPartition partition : List.copyOf(news.keySet())) {
                out.accept(news.remove(partition));
            }
        }
    }

    /** Waits for the thread even if interrupted, as a cancelled task is: it must not outlive the job's classes. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        boolean interrupted = false;
        long deadline = System.nanoTime() + CLOSE_PATIENCE.toNanos();
        while (thread.isAlive() && System.nanoTime() - deadline < 0) {
            try {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void watch(KafkaBrokers brokers, Duration silence) {
        try (brokers) {
            PartitionEnds progress = new PartitionEnds(brokers, silence, InstantSource.system());
            boolean working = true;
            // A client that is interrupted while it is made throws another exception, and may drop the interrupt.
            while (!closed) {
                Thread.sleep(progress.period.toMillis());
                try {
                    round(progress);
                    working = true;
                } catch (InterruptException e) {
                    break;
                } catch (RuntimeException | OutOfMemoryError e) {
                    if (working && !closed) {
                        LOG.warn("Cannot tell whether the job is behind, so nothing times out meanwhile.", e);
                    }
                    working = false;
                    // A client that failed half way is not to be trusted.
                    brokers.close();
                }
            }
            // Kafka sets the flag again, and its clients do not close cleanly under it.
            Thread.interrupted();
        } catch (InterruptedException | InterruptException e) {
            LOG.debug("The reader has closed.");
        }
    }

    private void round(PartitionEnds progress) throws InterruptedException {
        if (nextOffsets.isEmpty()) {
            return;
        }
        for (FrameInput.CaughtUp reached : progress.round(Map.copyOf(nextOffsets))) {
            news.put(new TopicPartition(reached.topic(), reached.partition()), reached);
        }
        if (!news.isEmpty()) {
            wake.run();
        }
    }
}
