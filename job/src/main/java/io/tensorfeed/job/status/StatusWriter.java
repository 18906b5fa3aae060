package io.tensorfeed.job.status;

import io.tensorfeed.health.StatusSink;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.ClientProperties;
import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.StreamStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes previews and writes statuses on a thread of its own. What it has no room for is left out. */
public final class StatusWriter implements StatusSink {
    private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

    /** A look holds up to 1.2 MB. */
    private static final int MOST_WAITING_LOOKS = 24;

    private static final int MOST_WAITING_REPORTS = 2;

    private final StatusTopic topic;
    private final Semaphore looks = new Semaphore(MOST_WAITING_LOOKS);
    private final Semaphore reports = new Semaphore(MOST_WAITING_REPORTS);
    private final ExecutorService thread = Executors.newSingleThreadExecutor(new ExecutorThreadFactory(
            "tensorfeed-status", (failed, error) -> LOG.warn("A status is left out.", error)));

    /** Those made since the last report, by stream. For the writer's thread. */
    private final Map<String, Preview> previews = new HashMap<>();

    StatusWriter(StatusTopic topic) {
        this.topic = topic;
        thread.execute(topic::connect);
    }

    public static StatusSink.Opener opener(JobConfig config) throws ConfigException {
        Properties producer = ClientProperties.producer(config);
        String name = config.topics().status();
        return () -> new StatusWriter(new StatusTopic(name, producer));
    }

    @Override
    public void show(String streamId, Supplier<Preview> preview) {
        offer(looks, () -> {
            if (topic.isConnected()) {
                previews.put(streamId, preview.get());
            }
        });
    }

    @Override
    public void report(SlotStatus slot, List<StreamStatus> streams) {
        offer(reports, () -> {
            topic.connect();
            streams.forEach(stream -> topic.send(stream.streamId(), stream.with(previews.remove(stream.streamId()))));
            previews.clear();
            topic.send(null, slot);
        });
    }

    @Override
    public void close() {
        thread.shutdownNow();
        topic.close();
    }

    private void offer(Semaphore room, Runnable work) {
        if (!thread.isShutdown() && room.tryAcquire()) {
            thread.execute(() -> {
                room.release();
                work.run();
            });
        }
    }
}
