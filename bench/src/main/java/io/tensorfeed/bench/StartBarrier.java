package io.tensorfeed.bench;

import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;

/** Holds a job's input back until every slot has started, so that all of them run for the whole measurement. */
public final class StartBarrier implements ConsumerInterceptor<byte[], byte[]> {
    /** Static, since Kafka makes the instances. */
    private static volatile CountDownLatch opened = new CountDownLatch(0);

    static void shut() {
        opened = new CountDownLatch(1);
    }

    static void open() {
        opened.countDown();
    }

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
        try {
            opened.await();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
        return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
