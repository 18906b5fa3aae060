package io.tensorfeed.cli.send;

import io.tensorfeed.cli.send.picture.BadPictureException;
import io.tensorfeed.cli.send.picture.Orientation;
import io.tensorfeed.cli.send.picture.Picture;
import io.tensorfeed.cli.send.picture.PictureLayout;
import io.tensorfeed.cli.send.picture.PictureReader;
import io.tensorfeed.cli.send.source.NamedSource;
import io.tensorfeed.cli.send.source.SourceKind;
import io.tensorfeed.cli.send.source.SourceOptions;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Limits;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
    private final Clock clock;
    private @Nullable PictureLayout layout;
    private long generation;
    private long sequence;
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
        this.throttle = ReaderFactory.usesFfmpeg(camera.kind())
                ? new Throttle(null, false, false, Throttle.Timer.SYSTEM)
                : new Throttle(
                        options.fps,
                        options.pace,
                        camera.kind() instanceof SourceKind.StandardInput,
                        Throttle.Timer.SYSTEM);
        this.destination = destination;
        this.report = report;
        this.clock = clock;
    }

    /** Sends pictures until the source ends or no more are wanted, and returns whether it had any. */
    boolean drain(PictureReader source, Runnable onPicture) throws IOException, InterruptedException {
        boolean any = false;
        while (wantsMore()) {
            try {
                Picture picture = source.next();
                if (picture == null) {
                    break;
                }
                onPicture.run();
                if (throttle.admit(picture.periodNanos())) {
                    send(picture);
                }
                any = true;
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
        layout = null;
        sequence = 0;
    }

    private void send(Picture read) throws IOException {
        Instant captured = clock.instant();
        Picture picture = transcoder.encode(
                read.with(read.layout().withColor(options.colorMatrix, options.colorRange), read.data()));
        Orientation orientation = options.orient(picture.orientation());
        if (!picture.layout().equals(layout)) {
            // Taken from the clock, so that a generation is also higher than those of earlier runs.
            generation = Math.max(generation + 1, captured.toEpochMilli());
            if (layout == null || picture.file() == null) {
                report.say(
                        name, picture.layout() + (orientation.equals(Orientation.UPRIGHT) ? "" : ", " + orientation));
            }
            layout = picture.layout();
        }
        Map<String, String> attributes = new LinkedHashMap<>();
        if (picture.file() != null) {
            attributes.put("file", picture.file());
        }
        attributes.putAll(options.attributes);
        for (String streamId : streamIds) {
            Frame frame = picture.frame(streamId, sequence)
                    .generation(generation)
                    .captureTimeMicros(ChronoUnit.MICROS.between(Instant.EPOCH, captured))
                    .rotation(orientation.rotation())
                    .mirror(orientation.mirror())
                    .attributes(attributes)
                    .build();
            refused = refused || !destination.send(frame);
        }
        sequence++;
        count++;
    }

    @Override
    public void close() {
        transcoder.close();
    }
}
