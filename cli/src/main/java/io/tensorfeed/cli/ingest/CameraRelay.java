package io.tensorfeed.cli.ingest;

import io.tensorfeed.cli.ingest.CameraStatus.Condition;
import io.tensorfeed.cli.ingest.CameraStatus.State;
import io.tensorfeed.cli.picture.CaptureClock;
import io.tensorfeed.cli.picture.FrameCounter;
import io.tensorfeed.cli.picture.LostPacketException;
import io.tensorfeed.cli.picture.Picture;
import io.tensorfeed.cli.picture.PictureReader;
import io.tensorfeed.job.config.CameraSettings;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.status.StreamStatus;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Passes one camera's packets on, on a thread of its own, and reconnects whenever the camera fails. */
@SuppressWarnings("FutureReturnValueIgnored") // The output logs failures, and a callback counts them.
final class CameraRelay {
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 8_000;

    /** A connection that brings fewer does not shorten the pauses again. */
    private static final int STEADY_FRAMES = 50;

    /** What all relays share. */
    record Context(
            Function<CameraSettings, PictureReader> readers, CameraOutput output, Clock clock, Consumer<String> log) {}

    final CameraStatus status = new CameraStatus();

    private final Context context;
    private final CaptureClock times;
    private final FrameCounter counter;
    private final Thread thread = new Thread(this::run, "camera");
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile CameraSettings settings;
    private volatile @Nullable PictureReader reader;
    private long connectionFrames;

    CameraRelay(CameraSettings settings, Context context) {
        this.settings = settings;
        this.context = context;
        times = new CaptureClock(context.clock());
        counter = new FrameCounter(context.clock());
    }

    void start() {
        // Nothing can wake a thread that is waiting for a name server.
        thread.setDaemon(true);
        thread.start();
    }

    CameraSettings settings() {
        return settings;
    }

    /** Takes effect at the next frame, and reconnects only if the way to the camera has changed. */
    void update(CameraSettings next) {
        boolean reconnect = !sameConnection(settings, next);
        settings = next;
        if (reconnect) {
            disconnect();
        }
    }

    private static boolean sameConnection(CameraSettings one, CameraSettings other) {
        return one.url().equals(other.url())
                && one.options().equals(other.options())
                && one.stallTimeout().equals(other.stallTimeout());
    }

    /** Does not wait. */
    void stop() {
        stopped.countDown();
        disconnect();
    }

    void awaitStop(long deadlineNanos) throws InterruptedException {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
    }

    private void disconnect() {
        PictureReader open = reader;
        if (open != null) {
            open.interrupt();
        }
    }

    private boolean isCurrent(CameraSettings connected) {
        return stopped.getCount() > 0 && sameConnection(connected, settings);
    }

    private void run() {
        try {
            long pause = 0;
            // Cameras that failed together do not all come back in the same instant.
            while (!stopped.await(ThreadLocalRandom.current().nextLong(pause / 2, pause + 1), TimeUnit.MILLISECONDS)) {
                connectionFrames = 0;
                boolean failed = connect(settings);
                pause = failed && connectionFrames < STEADY_FRAMES ? Math.min(2 * pause, LONGEST_PAUSE_MILLIS) : 0;
                pause = Math.max(pause, FIRST_PAUSE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns when the connection has ended, and says whether that was the camera's doing. */
    private boolean connect(CameraSettings camera) {
        String reason;
        try (PictureReader packets = context.readers().apply(camera)) {
            reader = packets;
            relay(camera, packets);
            reason = "the stream ended";
        } catch (IOException e) {
            reason = String.valueOf(e.getMessage());
        } catch (RuntimeException e) {
            reason = "reading it failed: " + e;
        }
        counter.end(camera.name())
                .ifPresent(end -> context.output()
                        .send(end.attributes(settings.attributes()).build()));
        counter.restart();
        times.restart();
        if (!isCurrent(camera)) {
            return false;
        }
        if (status.condition.state() != State.DOWN) {
            status.outages.increment();
            status.downSinceMillis = context.clock().millis();
        }
        report(new Condition(State.DOWN, reason), FindingCode.CAMERA_DOWN, downMessage(reason));
        return true;
    }

    private static String downMessage(String reason) {
        return "the camera is down: " + reason;
    }

    /** What the status topic should say of the camera, if it is down. */
    Optional<StreamStatus> outage() {
        Condition condition = status.condition;
        if (condition.state() != State.DOWN) {
            return Optional.empty();
        }
        long since = status.downSinceMillis;
        StreamStatus.Reason why =
                new StreamStatus.Reason(FindingCode.CAMERA_DOWN.name(), downMessage(condition.reason()), since);
        return Optional.of(new StreamStatus(
                context.clock().millis(),
                settings.name(),
                StreamStatus.State.DOWN,
                since,
                0,
                0,
                List.of(why),
                List.of(),
                why,
                null));
    }

    private void relay(CameraSettings camera, PictureReader packets) throws IOException {
        long lastWhole = System.nanoTime();
        while (isCurrent(camera)) {
            try {
                Picture picture = packets.next();
                if (picture == null) {
                    return;
                }
                lastWhole = System.nanoTime();
                send(picture);
            } catch (LostPacketException e) {
                counter.skip();
                status.gaps.increment();
                if (System.nanoTime() - lastWhole > camera.stallTimeout().toNanos()) {
                    throw new IOException("all that it sends is damaged: " + e.getMessage(), e);
                }
            }
        }
    }

    private void send(Picture picture) {
        CameraSettings camera = settings;
        connectionFrames++;
        long captured = times.micros(picture);
        if (counter.advance(picture)) {
            report(new Condition(State.UP, ""), FindingCode.CAMERA_UP, "the camera is up, with " + picture.layout());
        }
        Frame frame = counter.frame(camera.name(), picture)
                .captureTimeMicros(captured)
                .rotation(camera.rotation())
                .mirror(camera.mirror())
                .attributes(camera.attributes())
                .build();
        status.delaySeconds = context.clock().millis() / 1e3 - captured / 1e6;
        // The callback must not hold the frame, or its data would lie in memory beside the producer's copy.
        int bytes = frame.data().length();
        context.output().send(frame).whenComplete((sent, failure) -> status.settle(bytes, failure));
    }

    /** Says nothing unless the state or its reason has changed. */
    private void report(Condition condition, FindingCode code, String message) {
        if (condition.equals(status.condition)) {
            return;
        }
        status.condition = condition;
        context.log().accept(Text.quote(settings.name()) + ": " + message);
        context.output()
                .publish(new FrameEvent(
                        FrameEvent.KIND_STREAM,
                        settings.name(),
                        null,
                        null,
                        TimeUnit.MILLISECONDS.toMicros(context.clock().millis()),
                        settings.attributes(),
                        null,
                        FrameEvent.ACCEPTED,
                        List.of(Finding.of(code, message)),
                        List.of(),
                        null,
                        null,
                        null,
                        Map.of()));
    }
}
