package io.tensorfeed.cli.send;

import io.tensorfeed.cli.media.MediaInput;
import io.tensorfeed.cli.picture.BadPictureException;
import io.tensorfeed.cli.picture.Picture;
import io.tensorfeed.cli.picture.PictureReader;
import io.tensorfeed.cli.send.source.SourceKind;
import io.tensorfeed.cli.send.source.SourceOptions;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.schemas.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A capture device. FFmpeg's drivers need a desktop's sound and window libraries, so they run in the user's ffmpeg,
 * which copies the device's frames to a pipe.
 */
final class DeviceReader implements PictureReader {
    private static final Duration START_ALLOWANCE = Duration.ofSeconds(10);

    /** FFmpeg's names for the formats that V4L2 devices offer, where they are not ours. */
    private static final Map<String, String> FFMPEG_NAMES = Map.ofEntries(
            Map.entry("jpeg", "mjpeg"),
            Map.entry("yuyv", "yuyv422"),
            Map.entry("uyvy", "uyvy422"),
            Map.entry("yvyu", "yvyu422"),
            Map.entry("argb", "0rgb"),
            Map.entry("i420", "yuv420p"),
            Map.entry("yv12", "yuv420p"),
            Map.entry("i422", "yuv422p"),
            Map.entry("gray8", "gray"),
            Map.entry("gray16", "gray16le"));

    private final Process process;
    private final PictureReader reader;
    private final Duration stallTimeout;
    private final Thread listener = new Thread(this::listen, "ffmpeg log");
    private volatile String lastError = "";
    private boolean started;

    DeviceReader(SourceKind.Device device, SourceOptions options, Function<MediaInput, PictureReader> readers)
            throws IOException {
        process = new ProcessBuilder(command(device, options)).start();
        reader = readers.apply(MediaInput.pipe(process.getInputStream(), true));
        stallTimeout = options.stallTimeout;
        listener.setDaemon(true);
        listener.start();
    }

    static void requireProgram(SourceOptions options) throws ConfigException {
        try {
            Watchdog.kill(new ProcessBuilder(options.ffmpeg, "-version").start());
        } catch (IOException e) {
            throw new ConfigException("capture devices need ffmpeg, and " + Text.quote(options.ffmpeg)
                    + " cannot be run; install it (apt install ffmpeg), or give its place with --ffmpeg");
        }
    }

    private static List<String> command(SourceKind.Device device, SourceOptions options) {
        List<String> command =
                new ArrayList<>(List.of(options.ffmpeg, "-nostdin", "-loglevel", "error", "-f", device.driver()));
        options.videoSize().ifPresent(size -> command.addAll(List.of("-video_size", size)));
        if (options.format != null && device.driver().matches("v4l2|video4linux2")) {
            String ours = Formats.find(options.format)
                    .map(PixelFormat::name)
                    .orElse(options.format.strip().toLowerCase(Locale.ROOT));
            command.addAll(List.of("-input_format", FFMPEG_NAMES.getOrDefault(ours, ours)));
        }
        options.inputOptions.forEach((key, value) ->
                command.addAll(List.of("-" + key.strip().replaceFirst("^-+", ""), value)));
        // This driver's frames exist only inside ffmpeg, and cannot be copied.
        String codec = device.driver().equals("lavfi") ? "rawvideo" : "copy";
        command.addAll(List.of("-i", device.name(), "-map", "0:V:0", "-c:v", codec));
        command.addAll(List.of("-f", "nut", "-flush_packets", "1", "pipe:1"));
        return command;
    }

    /** Reads to the end, for ffmpeg stops when this pipe is full. */
    private void listen() {
        try (var lines = process.errorReader(StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                lastError = line;
            }
        } catch (IOException e) {
            lastError = "its messages cannot be read: " + e.getMessage();
        }
    }

    @Override
    public @Nullable Picture next() throws IOException {
        Duration limit = started ? stallTimeout : stallTimeout.plus(START_ALLOWANCE);
        Watchdog watchdog = new Watchdog(process, limit);
        try (watchdog) {
            Picture picture = reader.next();
            started = true;
            return picture;
        } catch (BadPictureException e) {
            throw e;
        } catch (IOException e) {
            if (watchdog.hasExpired()) {
                throw new IOException("no frame came in " + limit.toMillis() / 1000.0 + " s", e);
            }
            Watchdog.kill(process);
            try {
                listener.join();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
            throw lastError.isEmpty()
                    ? e
                    : new IOException("ffmpeg failed: " + lastError.replaceAll("\\p{Cc}", " "), e);
        }
    }

    @Override
    public void close() throws IOException {
        Watchdog.kill(process);
        process.onExit().join();
        reader.close();
        process.destroy();
    }
}
