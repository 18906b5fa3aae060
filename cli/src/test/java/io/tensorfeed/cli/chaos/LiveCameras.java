package io.tensorfeed.cli.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tensorfeed.cli.cluster.VideoClip;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Cameras that play one clip in a loop, live. They are switched on one after another during {@code startSeconds}, so
 * that their keyframes do not come together. After {@code seconds} in all, each sends a record that ends its stream.
 *
 * <p>Once all are on, the network holds them up for half a second. The job has to work that off, which also
 * makes its buffer pools grow early in the run.
 */
record LiveCameras(VideoClip clip, int cameras, int startSeconds, int seconds) {
    static final int FPS = 30;
    /** Cameras count from this many different numbers, so that a recipe's {@code every} picks different pictures. */
    static final int FIRST_SEQUENCES = 5;

    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long START_MICROS = System.currentTimeMillis() / 1000 * 1_000_000;
    private static final String PREFIX = "camera-";

    static int cameraOf(String streamId) {
        return Integer.parseInt(streamId.substring(PREFIX.length()));
    }

    /** How many records the camera sent before this one. */
    static int indexOf(String streamId, long sequence) {
        return Math.toIntExact(sequence - firstSequence(cameraOf(streamId)));
    }

    private static long firstSequence(int camera) {
        return 7L * (camera % FIRST_SEQUENCES);
    }

    long records() {
        return due(SECOND * (seconds + 1));
    }

    int pictures(int camera) {
        return Math.toIntExact((SECOND * seconds - delay(camera)) * FPS / SECOND);
    }

    Frame frame(int camera, int index) {
        byte[] data = index == pictures(camera) ? new byte[0] : clip.units().get(index % clip.size());
        return Frame.video(PREFIX + camera, firstSequence(camera) + index, clip.format(), data)
                .captureTimeMicros(START_MICROS + (delay(camera) + index * SECOND / FPS) / 1000)
                .build();
    }

    /** How many records all cameras should have sent, so long after the start. */
    long due(long nanos) {
        return IntStream.range(0, cameras)
                .mapToLong(camera -> due(camera, nanos))
                .sum();
    }

    /** Sends every record at its time, to partitions that the cameras share evenly, and counts what Kafka has. */
    void send(Properties kafka, String topic, int partitions, long startNanos, AtomicLong sent) throws Exception {
        Properties settings = new Properties();
        settings.putAll(kafka);
        settings.setProperty("batch.size", String.valueOf(512 << 10));
        settings.setProperty("max.request.size", String.valueOf(16 << 20));
        settings.setProperty("send.buffer.bytes", "-1");
        AtomicReference<Exception> failure = new AtomicReference<>();
        int[] next = new int[cameras];
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (long records = records(); sent.get() < records; ) {
                long now = sendableUpTo(System.nanoTime() - startNanos);
                for (int camera = 0; camera < cameras; camera++) {
                    while (next[camera] < due(camera, now)) {
                        Frame frame = frame(camera, next[camera]++);
                        byte[] key = frame.streamId().getBytes(UTF_8);
                        producer.send(
                                new ProducerRecord<>(topic, camera % partitions, key, FrameCodec.encode(frame)),
                                (at, error) -> {
                                    failure.compareAndSet(null, error);
                                    sent.addAndGet(error == null ? 1 : 0);
                                });
                    }
                }
                if (failure.get() != null) {
                    throw failure.get();
                }
                Thread.sleep(2);
            }
        }
    }

    private long sendableUpTo(long nanos) {
        long allOn = SECOND * startSeconds;
        return nanos < allOn + SECOND / 2 ? Math.min(nanos, allOn) : nanos;
    }

    private long delay(int camera) {
        return SECOND * startSeconds * camera / cameras;
    }

    private long due(int camera, long nanos) {
        return Math.max(0, Math.min(pictures(camera) + 1L, Math.floorDiv((nanos - delay(camera)) * FPS, SECOND) + 1));
    }
}
