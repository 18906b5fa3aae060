package io.tensorfeed.cli.send;

import io.tensorfeed.cli.picture.BadPictureException;
import io.tensorfeed.cli.picture.CaptureClock;
import io.tensorfeed.cli.picture.FrameCounter;
import io.tensorfeed.cli.picture.LostPacketException;
import io.tensorfeed.cli.picture.Orientation;
import io.tensorfeed.cli.picture.Picture;
import io.tensorfeed.cli.picture.PictureLayout;
import io.tensorfeed.cli.picture.PictureReader;
import io.tensorfeed.cli.picture.Timing;
import io.tensorfeed.cli.send.source.NamedSource;
import io.tensorfeed.cli.send.source.SourceKind;
import io.tensorfeed.cli.send.source.SourceOptions;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Limits;
import java.io.IOException;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbers one camera's pictures, and sends them as the frames of its stream or of its copies'. */
final class StreamSender implements AutoCloseable {
    private final String name;
    private final List<String> streamIds;
    private final SourceOptions options;
    private final Transcoder transcoder;
    private final Throttle throttle;
    private final FrameDestination destination;
    private final SendReport report;
    private final boolean live;
    private final CaptureClock times;
    private final FrameCounter counter;
    private @Nullable PictureLayout announced;
    private long count;
    private boolean refused;

    StreamSender(
            NamedSource camera,
            SourceOptions options,
            Limits limits,
            FrameDestination destination,
            SendReport report,
            Clock clock) {
        this.name = camera.name();
        this.streamIds = options.copies == null
                ? List.of(name)
                : IntStream.rangeClosed(1, options.copies)
                        .mapToObj(copy -> name + "-" + copy)
                        .toList();
        this.options = options;
        this.transcoder = new Transcoder(options, limits);
        this.throttle = new Throttle(
                options.fps, options.pace, camera.kind() instanceof SourceKind.StandardInput, Throttle.Timer.SYSTEM);
        this.destination = destination;
        this.report = report;
        this.live = camera.cannotWait();
        this.times = new CaptureClock(clock);
        this.counter = new FrameCounter(clock);
    }

    /** Sends pictures until the source ends or no more are wanted, and returns whether it had any. */
    boolean drain(PictureReader source, Runnable onPicture) throws IOException, InterruptedException {
        times.restart();
        if (announced != null && announced.isVideo()) {
            // A file's first pictures must not be decoded with references to its last.
            counter.restart();
        }
        boolean any = false;
        while (wantsMore()) {
            try {
                Picture picture = source.next();
                if (picture == null) {
                    break;
                }
                onPicture.run();
                offer(picture);
                any = true;
            } catch (LostPacketException e) {
                counter.skip();
                report.lost(name, String.valueOf(e.getMessage()), !live);
            } catch (BadPictureException e) {
                report.failed(name, String.valueOf(e.getMessage()));
            }
        }
        return any;
    }

    boolean wantsMore() {
        return count < options.frames && !refused;
    }

    /** The next picture begins a generation, and is counted from 0. */
    void restart() {
        counter.restart();
        announced = null;
    }

    /** Ends a stream of video, so that the job publishes its last pictures at once. */
    void finish() {
        for (String streamId : streamIds) {
            counter.end(streamId)
                    .ifPresent(end ->
                            destination.send(end.attributes(options.attributes).build()));
        }
    }

    private void offer(Picture picture) throws IOException, InterruptedException {
        Timing timing = picture.timing();
        if (timing != null) {
            long captured = times.micros(picture);
            if (throttle.admitAt(captured, timing.leadMicros())) {
                send(picture, captured);
            }
        } else if (throttle.admit(picture.periodNanos())) {
            send(picture, times.micros(picture));
        }
    }

    private void send(Picture read, long captured) throws IOException {
        Picture picture = transcoder.encode(
                read.with(read.layout().withColor(options.colorMatrix, options.colorRange), read.data()));
        Orientation orientation = options.orient(picture.orientation());
        counter.advance(picture);
        if (announced == null || (picture.file() == null && !picture.layout().equals(announced))) {
            announced = picture.layout();
            report.say(name, announced + (orientation.equals(Orientation.UPRIGHT) ? "" : ", " + orientation));
        }
        Map<String, String> attributes = new LinkedHashMap<>();
        if (picture.file() != null) {
            attributes.put("file", picture.file());
        }
        attributes.putAll(options.attributes);
        for (String streamId : streamIds) {
            Frame frame = counter.frame(streamId, picture)
                    .captureTimeMicros(captured)
                    .rotation(orientation.rotation())
                    .mirror(orientation.mirror())
                    .attributes(attributes)
                    .build();
            refused = refused || !destination.send(frame);
        }
        count++;
    }

    @Override
    public void close() {
        transcoder.close();
    }
}
