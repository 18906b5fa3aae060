package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.client.segments.Segments;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The one thread that hands frames to Kafka, which is why a frame's segments are consecutive. */
final class FrameSender implements Runnable {
    private final Producer<byte[], byte[]> producer;
    private final String topic;
    private final FrameQueue queue;
    private final Supplier<SizeLimit> topicLimit;

    /** The topic's size limit. Null before the first send, and after the brokers refuse a record as too large. */
    private volatile @Nullable SizeLimit limit;

    FrameSender(Producer<byte[], byte[]> producer, String topic, FrameQueue queue, Supplier<SizeLimit> topicLimit) {
        this.producer = producer;
        this.topic = topic;
        this.queue = queue;
        this.topicLimit = topicLimit;
    }

    @Override
    public void run() {
        try {
            for (Backlog.Entry entry = queue.take(); entry != null; entry = queue.take()) {
                send(entry);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback gets the same answer.
    private void send(Backlog.Entry entry) {
        try {
            // Waits for the brokers, and lets those that create topics on demand do so.
            producer.partitionsFor(topic);
            SizeLimit known = limit;
            if (known == null) {
                known = topicLimit.get();
                limit = known;
            }
            byte[] key = entry.frame.streamId().getBytes(StandardCharsets.UTF_8);
            List<ProducerRecord<byte[], byte[]>> segments =
                    Segments.split(new ProducerRecord<>(topic, key, entry.value()), known);
            Delivery delivery = new Delivery(entry.ticket, segments.size());
            for (int index = 0; index < segments.size() && !delivery.failed; index++) {
                boolean first = index == 0;
                producer.send(segments.get(index), (metadata, failure) -> delivery.answered(first, metadata, failure));
            }
        } catch (RuntimeException | Error e) {
            queue.settle(entry.ticket, null, e);
            if (e instanceof TimeoutException) {
                // The waiting frames fail too, or each would sit through the same timeout.
                queue.failWaiting(e);
            }
        }
    }

    /** Gathers the answers to one frame's segments. */
    private final class Delivery {
        private final FrameQueue.Ticket ticket;
        private final AtomicInteger unanswered;
        private volatile @Nullable RecordMetadata first;
        private volatile boolean failed;

        Delivery(FrameQueue.Ticket ticket, int segments) {
            this.ticket = ticket;
            this.unanswered = new AtomicInteger(segments);
        }

        void answered(boolean isFirst, RecordMetadata metadata, @Nullable Exception failure) {
            if (failure != null) {
                failed = true;
                if (failure instanceof RecordTooLargeException) {
                    limit = null;
                }
                queue.settle(ticket, null, failure);
                return;
            }
            if (isFirst) {
                first = metadata;
            }
            if (unanswered.decrementAndGet() == 0) {
                queue.settle(ticket, first, null);
            }
        }
    }
}
