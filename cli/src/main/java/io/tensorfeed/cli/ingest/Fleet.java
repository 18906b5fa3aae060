package io.tensorfeed.cli.ingest;

import io.tensorfeed.job.config.CameraSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** The running cameras. One thread changes them, and any may look. */
final class Fleet implements AutoCloseable {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(3);

    private final CameraRelay.Context context;
    private final SortedMap<String, CameraRelay> relays = new ConcurrentSkipListMap<>();

    Fleet(CameraRelay.Context context) {
        this.context = context;
    }

    /** Starts, changes and stops cameras so that these run. A camera that is unchanged is not touched. */
    void run(List<CameraSettings> cameras) throws InterruptedException {
        int removed = stopAllBut(cameras.stream().map(CameraSettings::name).collect(Collectors.toSet()));
        int added = 0;
        int changed = 0;
        for (CameraSettings camera : cameras) {
            CameraRelay relay = relays.get(camera.name());
            if (relay == null) {
                relay = new CameraRelay(camera, context);
                relays.put(camera.name(), relay);
                relay.start();
                added++;
            } else if (!relay.settings().equals(camera)) {
                relay.update(camera);
                changed++;
            }
        }
        if (added + changed + removed > 0) {
            context.log()
                    .accept(cameras.size() + " camera(s): " + added + " added, " + changed + " changed, " + removed
                            + " removed");
        }
    }

    Map<String, CameraRelay> relays() {
        return Collections.unmodifiableMap(relays);
    }

    private int stopAllBut(Set<String> kept) throws InterruptedException {
        List<CameraRelay> gone = new ArrayList<>(relays.values());
        gone.removeIf(relay -> kept.contains(relay.settings().name()));
        relays.keySet().retainAll(kept);
        gone.forEach(CameraRelay::stop);
        long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
        for (CameraRelay relay : gone) {
            relay.awaitStop(deadline);
        }
        return gone.size();
    }

    @Override
    public void close() {
        try {
            stopAllBut(Set.of());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
