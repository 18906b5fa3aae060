package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static io.tensorfeed.cli.Deployment.gray;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Await;
import io.tensorfeed.cli.cluster.Broker;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.cli.embedded.RunningJob;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The output goes to a second broker, so that it can hang while frames keep coming from the first. */
@DisabledOnOs(OS.WINDOWS)
class BackpressureITCase extends DeploymentTestBase {
    private static final int SIDE = 512;
    private static final int FRAMES = 400;

    /** The 16 tensors that fit the producer's 4 MiB, the source's few polls, and the frames in flight. */
    private static final int MOST_HELD = 48;

    private static final AtomicInteger READ = new AtomicInteger();
    private static final AtomicInteger WRITTEN = new AtomicInteger();
    private static final AtomicInteger PEAK = new AtomicInteger();

    @RegisterExtension
    final Site site = new Site();

    /** Counts inside the job's two clients, and makes each write take 10 ms. */
    public static final class Meter
            implements ConsumerInterceptor<byte[], byte[]>, ProducerInterceptor<byte[], byte[]> {
        public Meter() {}

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            PEAK.accumulateAndGet(READ.addAndGet(records.count()) - WRITTEN.get(), Math::max);
            return records;
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, Exception failure) {
            if (failure == null && metadata.topic().endsWith("tensors")) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
                WRITTEN.incrementAndGet();
            }
        }

        @Override
        public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            return record;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    @Test
    void anAbsentAndThenSlowSinkLeavesTheBacklogInKafka() throws Exception {
        Broker sink = Broker.start(site);
        deployment.createTopic(deployment.frames, Map.of());
        sink.createTopics(List.of(deployment.tensors, deployment.events), 1, Map.of());
        String kafka = """
                checkpointInterval: 5min
                kafka:
                  bootstrap: %s
                  properties: {interceptor.classes: '%s'}
                  producer: {bootstrap.servers: '%s', buffer.memory: 4194304, max.request.size: 1048576}
                """.formatted(servers.broker.bootstrap(), Meter.class.getName(), sink.bootstrap());

        try (RunningJob job = deployment.start(AS_IS + kafka)) {
            deployment.send(gray("cam", 0, SIDE, SIDE));
            Await.until("the first tensor", () -> WRITTEN.get() == 1);
            long heapBefore = liveHeap();

            sink.freeze();
            for (int sequence = 1; sequence < FRAMES; sequence++) {
                deployment.send(gray("cam", sequence, SIDE, SIDE));
            }
            Await.until("the job to wait for the sink", BackpressureITCase::aThreadWaitsForTheProducersBuffer);
            long growth = liveHeap() - heapBefore;
            sink.thaw();
            Await.until("every tensor", () -> {
                job.requireAlive();
                return WRITTEN.get() == FRAMES;
            });

            assertThat(PEAK.get()).as("frames read and not yet written").isBetween(10, MOST_HELD);
            assertThat(growth).as("heap that a backlog of 100 MiB took").isLessThan(50 << 20);
        }
    }

    private static boolean aThreadWaitsForTheProducersBuffer() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .anyMatch(call -> call.getClassName().endsWith("producer.internals.BufferPool"));
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
