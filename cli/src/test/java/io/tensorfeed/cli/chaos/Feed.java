package io.tensorfeed.cli.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tensorfeed.schemas.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Keeps cameras sending, through any outage of the broker, and notes where each record landed. It cuts segments
 * itself, to send them slowly: checkpoints, crashes and other streams' records then fall between them.
 */
final class Feed implements AutoCloseable {
    private static final int SEGMENT_BYTES = 300_000;
    private static final long FRAME_MILLIS = 100;
    private static final long SEGMENT_MILLIS = 250;

    private final KafkaProducer<byte[], byte[]> producer;
    private final Map<Source, Sent> sent = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> running = new ArrayList<>();
    private volatile boolean stopping;

    Feed(Properties kafka) {
        kafka.setProperty("delivery.timeout.ms", "600000");
        kafka.setProperty("max.block.ms", "600000");
        producer = new KafkaProducer<>(kafka, new ByteArraySerializer(), new ByteArraySerializer());
    }

    void add(Sender camera, int partition) {
        running.add(threads.submit(() -> {
            byte[] key = camera.id().getBytes(UTF_8);
            for (int count = 1; !stopping; count++) {
                Sender.Shot shot = camera.next();
                sent.put(send(key, partition, shot.bytes(), count % 4 == 0), shot.sent());
                Thread.sleep(FRAME_MILLIS);
            }
            for (Sender.Shot shot : camera.last()) {
                sent.put(send(key, partition, shot.bytes(), false), shot.sent());
            }
            return null;
        }));
    }

    private Source send(byte[] key, int partition, byte[] bytes, boolean repeatASegment) throws Exception {
        if (bytes.length <= SEGMENT_BYTES) {
            return send(new ProducerRecord<>(Rig.FRAMES, partition, key, bytes));
        }
        String id = UUID.randomUUID().toString();
        int count = (bytes.length - 1) / SEGMENT_BYTES + 1;
        List<ProducerRecord<byte[], byte[]>> segments = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            int from = index * SEGMENT_BYTES;
            byte[] slice = Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + SEGMENT_BYTES));
            ProducerRecord<byte[], byte[]> segment = new ProducerRecord<>(Rig.FRAMES, partition, key, slice);
            Map.of("id", id, "index", index, "count", count, "length", bytes.length)
                    .forEach((name, value) -> segment.headers()
                            .add(Topics.SEGMENT + name, value.toString().getBytes(UTF_8)));
            segments.add(segment);
        }
        if (repeatASegment) {
            segments.add(segments.get(1));
        }
        Source first = send(segments.get(0));
        for (ProducerRecord<byte[], byte[]> segment : segments.subList(1, segments.size())) {
            Thread.sleep(SEGMENT_MILLIS);
            send(segment);
        }
        return first;
    }

    private Source send(ProducerRecord<byte[], byte[]> record) throws Exception {
        RecordMetadata at = producer.send(record).get();
        return new Source(at.topic(), at.partition(), at.offset());
    }

    Map<Source, Sent> sent() {
        return Map.copyOf(sent);
    }

    /** Lets each camera finish its frame, and returns all that was sent. */
    Map<Source, Sent> stop() throws Exception {
        stopping = true;
        for (Future<?> camera : running) {
            camera.get(2, TimeUnit.MINUTES);
        }
        return sent();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        producer.close(Duration.ZERO);
    }
}
