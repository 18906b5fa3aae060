package io.tensorfeed.cli.send.source;

import io.tensorfeed.cli.options.DurationConverter;
import io.tensorfeed.cli.picture.Orientation;
import io.tensorfeed.cli.picture.PictureLayout;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.text.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What to read and how to send it. A frame list declares all of this itself. */
public final class SourceOptions {
    private static final Pattern SIZE = Pattern.compile("\\h*(\\d{1,9})\\h*[xX*,\\u00d7]\\h*(\\d{1,9})\\h*");
    private static final int MAX_COPIES = 10_000;
    private static final double LOWEST_FPS = 0.0001;
    private static final double HIGHEST_FPS = 100_000;

    public enum Encoding {
        RAW,
        JPEG,
        COPY
    }

    @Parameters(
            paramLabel = "[NAME=]SOURCE",
            description = "A video file, a folder of images, a URL, a capture device, - for standard input, or a frame"
                    + " list. NAME is the stream id; by default the file's name, or the URL's host.")
    public List<String> sources = new ArrayList<>();

    @Option(names = "--cameras", paramLabel = "FILE", description = "A file with a [NAME=]SOURCE on each line.")
    @Nullable
    Path cameraList;

    @Option(names = "--stream-id", paramLabel = "NAME", description = "The stream id of the only source.")
    @Nullable
    public String streamId;

    @Option(names = "--copies", paramLabel = "N", description = "Pose as N cameras, NAME-1 to NAME-N.")
    @Nullable
    public Integer copies;

    @Option(
            names = "--encoding",
            paramLabel = "raw|jpeg|copy",
            description =
                    "By default images and MJPEG go as they are, and video goes raw. copy sends H.264 and HEVC as they are, for the job to decode.")
    @Nullable
    public Encoding encoding;

    @Option(
            names = "--quality",
            paramLabel = "1..100",
            description = "Of JPEG that is encoded here (${DEFAULT-VALUE}).")
    public int quality = 90;

    @Option(names = "--pace", description = "Send at the speed at which it was recorded, not as fast as possible.")
    public boolean pace;

    @Option(
            names = "--fps",
            paramLabel = "N",
            description = "Keep at most N frames of each second. Images are all sent, N a second.")
    @Nullable
    public Double fps;

    @Option(names = "--loop", description = "Start a file or folder again at its end.")
    public boolean loop;

    @Option(names = "--frames", paramLabel = "N", description = "Stop after N frames of each source.")
    public long frames = Long.MAX_VALUE;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "Of raw input or a /dev/video* device, with --size; or mjpeg, h264 or hevc.")
    @Nullable
    public String format;

    @Option(names = "--size", paramLabel = "WxH", description = "Of raw input, or to ask of a capture device.")
    @Nullable
    public String size;

    @Option(names = "--color-matrix", paramLabel = "bt601|bt709|bt2020", description = "In place of the source's.")
    @Nullable
    public String colorMatrix;

    @Option(names = "--color-range", paramLabel = "limited|full", description = "In place of the source's.")
    @Nullable
    public String colorRange;

    @Option(names = "--rotation", paramLabel = "DEGREES", description = "Clockwise, in place of the source's.")
    @Nullable
    public Integer rotation;

    @Option(names = "--mirror", description = "Flip the picture left to right.")
    public boolean mirror;

    @Option(names = "--attribute", paramLabel = "KEY=VALUE", description = "Copied to every tensor and event.")
    public Map<String, String> attributes = new LinkedHashMap<>();

    @Option(
            names = "--stall-timeout",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "Reconnect a camera that gives no frame for this long (10s).")
    public Duration stallTimeout = Duration.ofSeconds(10);

    @Option(
            names = "--retries",
            paramLabel = "N",
            description =
                    "Give a camera up after N reconnections in a row that bring no frame. By default never, unless"
                            + " no camera works at the start.")
    @Nullable
    public Integer retries;

    @Option(
            names = "--ffmpeg",
            paramLabel = "PROGRAM",
            description = "What opens capture devices; by default ffmpeg, on the path.")
    public String ffmpeg = "ffmpeg";

    @Option(
            names = "--driver",
            paramLabel = "NAME",
            description =
                    "ffmpeg's driver for a capture device, such as avfoundation or dshow. /dev/video* needs none.")
    @Nullable
    String driver;

    @Option(
            names = "--input-option",
            paramLabel = "KEY=VALUE",
            description = "An input option of FFmpeg's, such as framerate=30 or rtsp_transport=udp.")
    public Map<String, String> inputOptions = new LinkedHashMap<>();

    /** Refuses what cannot work, and puts names in their one spelling. */
    public void check(Limits limits) throws ConfigException {
        require(streamId == null || !streamId.isBlank(), "--stream-id is blank");
        require(copies == null || (copies >= 1 && copies <= MAX_COPIES), "--copies must be from 1 to " + MAX_COPIES);
        require(quality >= 1 && quality <= 100, "--quality must be from 1 to 100");
        require(fps == null || (fps >= LOWEST_FPS && fps <= HIGHEST_FPS), "--fps must be from 0.0001 to 100000");
        require(
                fps == null || encoding != Encoding.COPY,
                "--fps cannot thin what --encoding copy sends, since its frames depend on each other; set fps in a recipe");
        require(frames >= 1, "--frames must be at least 1");
        require(rotation == null || rotation % 90 == 0, "--rotation must be 0, 90, 180 or 270");
        require(retries == null || retries >= 0, "--retries cannot be negative");
        require(size == null || SIZE.matcher(size).matches(), "--size must be WIDTHxHEIGHT, such as 1920x1080");
        colorMatrix = word("--color-matrix", colorMatrix, List.of("bt601", "bt709", "bt2020"));
        colorRange = word("--color-range", colorRange, List.of("limited", "full"));
        try {
            Optional<PictureLayout> raw = rawLayout();
            if (raw.isPresent()) {
                raw.get().rawBytes(limits);
            }
        } catch (IOException e) {
            throw new ConfigException("--format and --size: " + e.getMessage());
        }
    }

    /** The layout that {@code --format} and {@code --size} declare; empty without a format, and for a compressed one. */
    public Optional<PictureLayout> rawLayout() throws IOException {
        if (format == null
                || namesVideo()
                || Formats.find(format).map(PixelFormat::name).orElse("").equals("jpeg")) {
            return Optional.empty();
        }
        Matcher sides = SIZE.matcher(size == null ? "" : size);
        if (!sides.matches()) {
            throw new IOException("raw input needs both, as in --format nv12 --size 1920x1080");
        }
        return Optional.of(
                PictureLayout.raw(format, Integer.parseInt(sides.group(1)), Integer.parseInt(sides.group(2))));
    }

    /** Whether {@code --format} is H.264 or HEVC. */
    public boolean namesVideo() {
        return format != null && format.strip().matches("(?i)h26[45]|avc|hevc");
    }

    /** {@code --size} as ffmpeg spells it. */
    public Optional<String> videoSize() {
        return Optional.ofNullable(size).map(typed -> SIZE.matcher(typed).replaceFirst("$1x$2"));
    }

    public Orientation orient(Orientation source) {
        return rotation == null
                ? new Orientation(source.rotation(), source.mirror() != mirror)
                : new Orientation(Math.floorMod(rotation, 360), mirror);
    }

    private static @Nullable String word(String option, @Nullable String typed, List<String> valid)
            throws ConfigException {
        if (typed == null) {
            return null;
        }
        return Words.key(typed.replace(".", ""), valid)
                .orElseThrow(() ->
                        new ConfigException(option + " is " + Text.quote(typed) + "; " + Words.advice(typed, valid)));
    }

    private static void require(boolean met, String otherwise) throws ConfigException {
        if (!met) {
            throw new ConfigException(otherwise);
        }
    }
}
