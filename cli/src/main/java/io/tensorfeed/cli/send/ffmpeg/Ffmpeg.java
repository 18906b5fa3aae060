package io.tensorfeed.cli.send.ffmpeg;

import io.tensorfeed.cli.send.picture.Orientation;
import io.tensorfeed.cli.send.picture.PictureReader;
import io.tensorfeed.cli.send.source.Secrets;
import io.tensorfeed.cli.send.source.SourceKind;
import io.tensorfeed.cli.send.source.SourceOptions;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The user's ffmpeg, and the arguments that make it write frames to a pipe. No shell comes between. */
public final class Ffmpeg {
    /** The formats that the job reads, as ffmpeg names them. It converts a source only if its own is not here. */
    private static final String RAW_FORMATS = "yuv420p|yuvj420p|yuv422p|yuvj422p|yuv444p|yuvj444p|nv12|nv21|nv16"
            + "|yuyv422|uyvy422|yuv420p10le|p010le|gray|gray10le|gray12le|gray16le|rgb24|bgr24|rgba|bgra|rgb0|bgr0";

    private static final Pattern VERSION = Pattern.compile("version n?(\\d{1,2})\\.(\\d{1,2})");
    private static final Pattern MATRIX =
            Pattern.compile("0+: +(-?\\d{1,10}) +(-?\\d{1,10}) +\\S+\\s+0+1: +(-?\\d{1,10}) +(-?\\d{1,10})");
    private static final int MAX_ANSWER_BYTES = 1 << 16;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final SourceOptions options;
    private final Limits limits;
    private final Map<String, Optional<Orientation>> probed = new ConcurrentHashMap<>();

    /** The option that stops ffmpeg from repeating frames to keep a steady rate, which 5.1 renamed. */
    private final String rateMode;

    private Ffmpeg(SourceOptions options, Limits limits, String rateMode) {
        this.options = options;
        this.limits = limits;
        this.rateMode = rateMode;
    }

    public static Ffmpeg find(SourceOptions options, Limits limits) throws ConfigException {
        try {
            Matcher version = VERSION.matcher(ask(List.of(options.ffmpeg, "-version")));
            boolean old = version.find()
                    && Integer.parseInt(version.group(1)) * 100 + Integer.parseInt(version.group(2)) < 501;
            return new Ffmpeg(options, limits, old ? "-vsync" : "-fps_mode");
        } catch (IOException e) {
            throw new ConfigException("video files, URLs and capture devices need ffmpeg, and "
                    + Text.quote(options.ffmpeg) + " cannot be run; install it (apt install ffmpeg, or brew install"
                    + " ffmpeg), or give its place with --ffmpeg");
        }
    }

    /** Reads the file once. ffmpeg's own looping is not used: it fails on bare H.264, and can spin with no frames. */
    public PictureReader open(SourceKind.Video video) throws IOException {
        // The prefix keeps a name with a colon from being taken for a protocol.
        String input = "file:" + video.file().toAbsolutePath();
        Optional<Orientation> stored = options.rotation == null
                ? probed.computeIfAbsent(input, this::orientation)
                : Optional.of(Orientation.UPRIGHT);
        List<String> before = stored.isPresent() ? List.of("-noautorotate") : List.of();
        return start(input, before, stored.orElse(Orientation.UPRIGHT), Duration.ZERO);
    }

    public PictureReader open(SourceKind.Live live) throws IOException {
        List<String> before = new ArrayList<>(live.options());
        if (options.rotation != null) {
            before.add("-noautorotate");
        }
        if (before.contains("-f")) {
            options.videoSize().ifPresent(size -> before.addAll(List.of("-video_size", size)));
        }
        if (before.contains("v4l2") && options.format != null) {
            before.addAll(List.of("-input_format", options.format.strip().toLowerCase(Locale.ROOT)));
        }
        Duration betweenKeptFrames = Duration.ofMillis(options.fps == null ? 0 : (long) (1000 / options.fps));
        return start(live.input(), before, Orientation.UPRIGHT, options.stallTimeout.plus(betweenKeptFrames));
    }

    private PictureReader start(String input, List<String> before, Orientation orientation, Duration stallTimeout)
            throws IOException {
        boolean jpeg = options.encoding == SourceOptions.Encoding.JPEG;
        List<String> command = new ArrayList<>(
                List.of(options.ffmpeg, "-hide_banner", "-nostdin", "-nostats", "-loglevel", "level+info"));
        command.addAll(before);
        List<String> typed = new ArrayList<>(input.startsWith("file:") ? List.of() : List.of(input));
        options.inputOptions.forEach((key, value) -> {
            command.addAll(List.of("-" + key.strip().replaceFirst("^-+", ""), value));
            typed.add(key + "=" + value);
        });
        command.addAll(List.of("-i", input, "-map", "0:V:0", rateMode, "passthrough", "-vf", filters(jpeg)));
        if (jpeg) {
            String scale = String.valueOf(Math.max(1, Math.round((100 - options.quality) / 4.0)));
            command.addAll(List.of("-qmin", "1", "-q:v", scale));
        }
        command.addAll(List.of("-f", jpeg ? "mjpeg" : "rawvideo", "-flush_packets", "1", "pipe:1"));
        Process process = builder(command).start();
        FfmpegLog log =
                FfmpegLog.follow(process.getErrorStream(), new Secrets(typed), SourceKind.Live.mayBeRecording(input));
        return new FfmpegReader(process, log, jpeg, orientation, stallTimeout, limits);
    }

    /** ffmpeg applies --pace and --fps itself, since only it knows each frame's time. */
    private String filters(boolean jpeg) {
        List<String> filters = new ArrayList<>();
        if (options.pace) {
            filters.add("realtime=limit=60");
        }
        if (options.fps != null) {
            // The first frame of each 1 / fps. The allowance is for times that a container has rounded.
            String slot = "floor((%s-start_t+0.001)*"
                    + BigDecimal.valueOf(options.fps).toPlainString() + ")";
            filters.add("select='isnan(prev_selected_t)+not(eq(" + slot.formatted("t") + ","
                    + slot.formatted("prev_selected_t") + "))'");
        }
        if (jpeg) {
            // A JPEG cannot name its matrix: every decoder takes it for BT.601 with full range.
            filters.add("scale=out_color_matrix=bt601:out_range=full:flags=accurate_rnd"
                    + (options.colorMatrix == null ? "" : ":in_color_matrix=" + options.colorMatrix)
                    + (options.colorRange == null ? "" : ":in_range=" + options.colorRange));
        }
        filters.add("format=" + (jpeg ? "yuvj420p" : RAW_FORMATS));
        return String.join(",", filters);
    }

    /** Empty where ffmpeg must turn the pixels itself: there is no ffprobe beside it, or the video is at a slant. */
    private Optional<Orientation> orientation(String input) {
        Path program = Path.of(options.ffmpeg);
        String name = String.valueOf(program.getFileName());
        if (!name.contains("ffmpeg")) {
            return Optional.empty();
        }
        try {
            Matcher matrix = MATRIX.matcher(ask(List.of(
                    program.resolveSibling(name.replace("ffmpeg", "ffprobe")).toString(),
                    "-select_streams",
                    "V:0",
                    "-show_streams",
                    input)));
            return matrix.find()
                    ? Orientation.ofMatrix(
                            Long.parseLong(matrix.group(1)),
                            Long.parseLong(matrix.group(2)),
                            Long.parseLong(matrix.group(3)),
                            Long.parseLong(matrix.group(4)))
                    : Optional.empty();
        } catch (IOException noProbe) {
            return Optional.empty();
        }
    }

    private static String ask(List<String> command) throws IOException {
        Process process =
                builder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
        process.getOutputStream().close();
        try (InputStream out = process.getInputStream();
                Watchdog watchdog = new Watchdog(process, PATIENCE)) {
            return new String(out.readNBytes(MAX_ANSWER_BYTES), StandardCharsets.UTF_8);
        } finally {
            Watchdog.kill(process);
        }
    }

    private static ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        // A report is a log file with the whole command line in it, password and all.
        builder.environment().remove("FFREPORT");
        builder.environment().put("AV_LOG_FORCE_NOCOLOR", "1");
        return builder;
    }
}
