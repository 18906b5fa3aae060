package io.tensorfeed.cli.send.ffmpeg;

import io.tensorfeed.cli.send.picture.BadPictureException;
import io.tensorfeed.cli.send.picture.MjpegReader;
import io.tensorfeed.cli.send.picture.Orientation;
import io.tensorfeed.cli.send.picture.Picture;
import io.tensorfeed.cli.send.picture.PictureLayout;
import io.tensorfeed.cli.send.picture.PictureReader;
import io.tensorfeed.cli.send.picture.RawReader;
import io.tensorfeed.settings.Limits;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pictures that one run of ffmpeg writes. */
final class FfmpegReader implements PictureReader {
    /** ffmpeg studies a stream for up to five seconds, and may then have to wait for a key frame. */
    private static final Duration START_ALLOWANCE = Duration.ofSeconds(10);

    private final Process process;
    private final FfmpegLog log;
    private final Orientation orientation;
    private final Duration stallTimeout;
    private final Limits limits;
    private @Nullable PictureReader reader;
    private boolean started;
    private boolean reported;

    /** A {@code stallTimeout} of zero is for a file, which may be slow but does not stall, and whose end is no fault. */
    FfmpegReader(
            Process process,
            FfmpegLog log,
            boolean jpeg,
            Orientation orientation,
            Duration stallTimeout,
            Limits limits) {
        this.process = process;
        this.log = log;
        this.orientation = orientation;
        this.stallTimeout = stallTimeout;
        this.limits = limits;
        this.reader = jpeg ? new MjpegReader(process.getInputStream(), limits) : null;
    }

    @Override
    public @Nullable Picture next() throws IOException {
        Duration limit = started || stallTimeout.isZero() ? stallTimeout : stallTimeout.plus(START_ALLOWANCE);
        try (Watchdog watchdog = new Watchdog(process, limit)) {
            Picture picture = read();
            if (picture != null && !watchdog.hasExpired()) {
                started = true;
                return picture.with(orientation);
            }
            int status = process.onExit().join().exitValue();
            String errors = log.awaitErrors();
            if (watchdog.hasExpired()) {
                throw new IOException("no frame came in " + limit.toMillis() / 1000.0 + " s");
            } else if (errors.contains("matches no streams")) {
                throw new IOException("it has no video");
            } else if (status != 0) {
                throw new IOException("ffmpeg failed: " + (errors.isEmpty() ? "exit status " + status : errors));
            } else if (!stallTimeout.isZero() && !log.isFinite()) {
                throw new IOException("the stream ended" + (errors.isEmpty() ? "" : ": " + errors));
            } else if (!errors.isEmpty() && !reported) {
                reported = true;
                throw new BadPictureException("ffmpeg found damage, so frames may be missing or spoilt: " + errors);
            }
            return null;
        }
    }

    private @Nullable Picture read() throws IOException {
        if (reader == null) {
            Optional<PictureLayout> layout = log.awaitLayout();
            if (layout.isEmpty()) {
                return null;
            }
            reader = new RawReader(process.getInputStream(), layout.get(), limits);
        }
        try {
            return reader.next();
        } catch (EOFException cutShort) {
            // ffmpeg's exit says why.
            return null;
        }
    }

    @Override
    public void close() {
        Watchdog.kill(process);
        process.onExit().join();
        process.destroy();
    }
}
