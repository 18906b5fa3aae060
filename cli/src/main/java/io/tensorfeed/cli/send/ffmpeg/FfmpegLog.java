package io.tensorfeed.cli.send.ffmpeg;

import io.tensorfeed.cli.send.picture.PictureLayout;
import io.tensorfeed.cli.send.source.Secrets;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads what ffmpeg says on standard error. Its description of the output is the one place that gives the format, size,
 * matrix and range of what it really writes; ffprobe would need a second connection to the camera.
 */
final class FfmpegLog {
    private static final Pattern OUTPUT = Pattern.compile("\\[info\\] Output #0");
    private static final Pattern RAW_STREAM = Pattern.compile(
            "\\[info\\] +Stream #0:0.*?: Video: rawvideo[^,]*, (\\w+)(?:\\((.*?)\\))?, (\\d{1,9})x(\\d{1,9})");
    private static final Pattern DURATION = Pattern.compile("\\[info\\] +Duration: \\d");
    private static final Pattern ERROR = Pattern.compile("(?:\\[[^\\]]*\\] )*?\\[(?:error|fatal|panic)\\] (.+)");
    private static final int ERRORS_KEPT = 4;
    private static final int LONGEST_ERROR = 300;

    private final Secrets secrets;
    private final boolean mayBeRecording;
    private final CompletableFuture<Optional<String>> stream = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Deque<String> errors = new ArrayDeque<>();
    private volatile boolean finite;

    private FfmpegLog(Secrets secrets, boolean mayBeRecording) {
        this.secrets = secrets;
        this.mayBeRecording = mayBeRecording;
    }

    /** Reads to the end on a thread of its own, for ffmpeg stops when this pipe is full. */
    static FfmpegLog follow(InputStream standardError, Secrets secrets, boolean mayBeRecording) {
        FfmpegLog log = new FfmpegLog(secrets, mayBeRecording);
        Thread reader = new Thread(() -> log.read(standardError), "ffmpeg log");
        reader.setDaemon(true);
        reader.start();
        return log;
    }

    private void read(InputStream in) {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8))) {
            boolean inOutput = false;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                Matcher error = ERROR.matcher(line.substring(0, Math.min(line.length(), 1 << 12)));
                inOutput |= OUTPUT.matcher(line).lookingAt();
                if (error.matches()) {
                    note(error.group(1));
                } else if (inOutput && RAW_STREAM.matcher(line).lookingAt()) {
                    stream.complete(Optional.of(line));
                } else if (DURATION.matcher(line).lookingAt()) {
                    finite = mayBeRecording;
                }
            }
        } catch (IOException e) {
            note("its messages cannot be read: " + e.getMessage());
        } finally {
            stream.complete(Optional.empty());
            ended.complete(null);
        }
    }

    private synchronized void note(String error) {
        String safe = secrets.hide(error).replaceAll("\\p{Cc}", " ").strip().replaceFirst("\\.$", "");
        safe = safe.substring(0, Math.min(safe.length(), LONGEST_ERROR));
        if (!errors.contains(safe)) {
            errors.add(safe);
        }
        if (errors.size() > ERRORS_KEPT) {
            errors.remove();
        }
    }

    /** Waits for the layout of raw output. Empty if ffmpeg ends without one. */
    Optional<PictureLayout> awaitLayout() throws IOException {
        Matcher line = RAW_STREAM.matcher(stream.join().orElse(""));
        if (!line.lookingAt()) {
            return Optional.empty();
        }
        List<String> notes = List.of(String.valueOf(line.group(2)).split(", ", -1));
        String range = notes.contains("pc") || line.group(1).startsWith("yuvj")
                ? "full"
                : notes.contains("tv") ? "limited" : null;
        String matrix = null;
        for (String note : notes) {
            matrix = matrix == null ? matrix(note) : matrix;
        }
        return Optional.of(PictureLayout.raw(
                        line.group(1).replace("yuvj", "yuv"),
                        Integer.parseInt(line.group(3)),
                        Integer.parseInt(line.group(4)))
                .withColor(matrix, range));
    }

    /** ffmpeg prints colour as matrix/primaries/transfer, or as one name where all three are the same. */
    private static @Nullable String matrix(String note) {
        return switch (note.split("/", -1)[0]) {
            case "bt709" -> "bt709";
            case "bt470bg", "smpte170m" -> "bt601";
            case "bt2020nc", "bt2020c" -> "bt2020";
            default -> null;
        };
    }

    /** Whether the input has a length, as a recording has and a camera has not. */
    boolean isFinite() {
        return finite;
    }

    /** Waits for the log's end, and gives its last errors with no credentials in them. */
    String awaitErrors() {
        ended.join();
        synchronized (this) {
            return String.join("; ", errors);
        }
    }
}
