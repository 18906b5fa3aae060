package io.tensorfeed.cli.media;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.schemas.Text;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where video comes from. Its address and options may hold secrets. */
public final class MediaInput {
    /** The option that names the container. */
    static final String FORMAT = "f";

    /** The ffmpeg program's short names for options of its libraries. */
    private static final Map<String, String> LONG_NAMES =
            Map.of("r", "framerate", "s", "video_size", "pix_fmt", "pixel_format");

    final String address;
    final Map<String, String> options = new LinkedHashMap<>();
    final @Nullable InputStream pipe;
    final boolean mayEnd;

    /** Zero to wait for ever. */
    final Duration stallTimeout;

    private MediaInput(
            String address,
            Map<String, String> options,
            @Nullable InputStream pipe,
            boolean mayEnd,
            Duration stallTimeout) {
        this.address = address;
        this.pipe = pipe;
        this.mayEnd = mayEnd;
        this.stallTimeout = stallTimeout;
        options.forEach((key, value) -> this.options.put(optionName(key), value));
    }

    public static MediaInput file(Path file, Map<String, String> options) {
        // The prefix keeps a name with a colon from being taken for a protocol.
        return new MediaInput("file:" + file.toAbsolutePath(), options, null, true, Duration.ZERO);
    }

    /** A camera, or a recording on a web server. A read fails if no frame comes within {@code stallTimeout}. */
    public static MediaInput url(String address, Map<String, String> options, Duration stallTimeout) {
        MediaInput input = new MediaInput(address, options, null, mayBeRecording(address), stallTimeout);
        // Over UDP, a busy network loses packets, and each spoils the pictures up to the next key frame.
        input.options.putIfAbsent("rtsp_flags", "prefer_tcp");
        input.options.putIfAbsent("allowed_media_types", "video");
        // Only with a queue does FFmpeg notice a missing RTP packet, and over TCP it has none unless it is asked to.
        input.options.putIfAbsent("reorder_queue_size", "16");
        return input;
    }

    /** Bytes that another program writes. The reader closes the stream. */
    public static MediaInput pipe(InputStream bytes, boolean live) {
        return new MediaInput("", Map.of(), bytes, !live, Duration.ZERO);
    }

    /** Only these schemes may serve a recording; any other is a camera, even if it reports a duration. */
    public static boolean mayBeRecording(String address) {
        return address.matches("(?s)(https?|file):.*");
    }

    /** Refuses an option that FFmpeg's libraries would pass over in silence. {@code setting} is for the message. */
    public static void checkOptions(String setting, Map<String, String> options) throws ConfigException {
        for (String key : options.keySet()) {
            String name = optionName(key);
            if (!name.equals(FORMAT) && !LibavCalls.knowsOption(name)) {
                throw new ConfigException(setting + ": FFmpeg's libraries have no option " + Text.quote(name)
                        + "; for one that only the ffmpeg program has, pipe that program's output to `send -`");
            }
        }
    }

    private static String optionName(String typed) {
        String name = typed.strip().replaceFirst("^-+", "");
        return LONG_NAMES.getOrDefault(name, name);
    }

    boolean isOnNetwork() {
        return pipe == null && !address.startsWith("file:");
    }

    Secrets secrets() {
        List<String> typed = new ArrayList<>(isOnNetwork() ? List.of(address) : List.of());
        options.forEach((key, value) -> typed.add(key + "=" + value));
        return new Secrets(typed);
    }
}
