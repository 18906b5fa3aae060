package io.tensorfeed.cli.console;

import io.tensorfeed.cli.status.FleetWatch;
import io.tensorfeed.cli.status.FleetWatch.Overview;
import io.tensorfeed.cli.status.Notice;
import io.tensorfeed.cli.status.StatusTopicReader;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.Clients;
import java.io.IOException;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Keeps a picture of the fleet up to date on a thread of its own, and starts afresh whenever Kafka fails. */
final class StatusFollower implements AutoCloseable {
    private static final int PAUSE_MILLIS = 500;
    private static final int RETRY_MILLIS = 2_000;

    private final Clients clients;
    private final Thread thread = new Thread(this::run, "console-reader");

    /** While Kafka is away this is the last picture, in which every camera soon becomes unknown. */
    private volatile FleetWatch fleet = new FleetWatch(InstantSource.system());

    private volatile @Nullable Notice trouble = Notice.LOADING;
    private volatile boolean closed;

    StatusFollower(Clients clients) {
        this.clients = clients;
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    FleetWatch fleet() {
        return fleet;
    }

    Overview overview() {
        Notice notice = trouble;
        return notice == null ? fleet.overview() : fleet.overview().with(notice);
    }

    private void run() {
        try {
            while (!closed) {
                follow();
                Thread.sleep(RETRY_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow() throws InterruptedException {
        try (StatusTopicReader reader = StatusTopicReader.open(clients)) {
            fleet = reader.readLatest();
            trouble = null;
            while (!closed && reader.readNew()) {
                if (!reader.readOlder()) {
                    Thread.sleep(PAUSE_MILLIS);
                }
            }
        } catch (ConfigException | IOException | RuntimeException e) {
            trouble = Notice.of(e);
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
