package io.tensorfeed.job.catchup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.convert.FrameInput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CatchUpTest {
    private final List<FrameInput> emitted = new ArrayList<>();

    /** An empty partition, whose first question ends in an error. */
    private static final class FailingOnce extends KafkaBrokers {
        private final Error error;
        private boolean failed;

        FailingOnce(Error error) {
            super(new Properties());
            this.error = error;
        }

        @Override
        Map<TopicPartition, Long> ends(Set<TopicPartition> partitions, Duration patience) {
            if (!failed) {
                failed = true;
                throw error;
            }
            return Map.of(partitions.iterator().next(), 0L);
        }
    }

    private void emitAfter(Error error) throws InterruptedException {
        try (CatchUp catchUp = CatchUp.start(new FailingOnce(error), Duration.ofMillis(80))) {
            CountDownLatch woken = new CountDownLatch(1);
            catchUp.wakeWith(woken::countDown);
            catchUp.moved("frames", 0, 0);
            woken.await();
            catchUp.emit(emitted::add);
        }
    }

    @Test
    void anInterruptedReaderStillWaitsForTheThreadWhichHasNotTheTasksClassLoader() {
        AtomicReference<ClassLoader> closedWith = new AtomicReference<>();
        KafkaBrokers slow = new KafkaBrokers(new Properties()) {
            @Override
            public void close() {
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
                closedWith.set(Thread.currentThread().getContextClassLoader());
            }
        };
        Thread task = Thread.currentThread();
        try (TemporaryClassLoaderContext wrapper = TemporaryClassLoaderContext.of(new ClassLoader() {});
                CatchUp catchUp = CatchUp.start(slow, Duration.ofSeconds(10))) {
            task.interrupt();
        }
        assertThat(Thread.interrupted()).isTrue();
        assertThat(closedWith).hasValue(CatchUp.class.getClassLoader());
    }

    @Test
    void itGoesOnAfterTheHeapRanOut() throws Exception {
        emitAfter(new OutOfMemoryError("Java heap space"));

        assertThat(emitted).singleElement().isInstanceOf(FrameInput.CaughtUp.class);
    }

    @Test
    void anyOtherDeathOfItsThreadFailsTheReader() {
        Error error = new NoClassDefFoundError("a codec");

        assertThatThrownBy(() -> emitAfter(error)).hasCause(error);
    }
}
