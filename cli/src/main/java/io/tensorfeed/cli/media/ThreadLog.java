package io.tensorfeed.cli.media;

import static org.bytedeco.ffmpeg.global.avutil.AV_LOG_ERROR;
import static org.bytedeco.ffmpeg.global.avutil.AV_LOG_WARNING;
import static org.bytedeco.ffmpeg.global.avutil.av_log_set_level;
import static org.bytedeco.ffmpeg.global.avutil.setLogCallback;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bytedeco.ffmpeg.avutil.LogCallback;
import org.bytedeco.javacpp.BytePointer;

/**
 * Collects what FFmpeg says during a call, and lets none of it reach standard error, since it quotes passwords. Its log
 * is the only place where it reports a lost RTP packet, or a part of a file that it has skipped.
 */
final class ThreadLog {
    private static final Pattern LINE = Pattern.compile("(?s)(?:\\[(\\S+) @ \\w+\\] )*(.*)");
    private static final int MOST_LINES = 64;
    private static final ThreadLocal<List<Line>> LISTENER = new ThreadLocal<>();

    private static final LogCallback CALLBACK = new LogCallback() {
        @Override
        public void call(int level, BytePointer message) {
            List<Line> lines = LISTENER.get();
            if (lines != null && lines.size() < MOST_LINES) {
                Matcher parts = LINE.matcher(message.getString(StandardCharsets.UTF_8));
                if (parts.matches()) {
                    lines.add(new Line(level <= AV_LOG_ERROR, String.valueOf(parts.group(1)), parts.group(2)));
                }
            }
        }
    };

    /** @param speaker the name of the demuxer, protocol or codec */
    record Line(boolean error, String speaker, String text) {}

    private final List<Line> lines = new ArrayList<>();

    ThreadLog() {
        setLogCallback(CALLBACK);
    }

    /** Makes the call on this thread, and returns its status. */
    int during(IntSupplier call) {
        // The level is the whole process's, and a job's decoder in the same process turns it off.
        av_log_set_level(AV_LOG_WARNING);
        lines.clear();
        LISTENER.set(lines);
        try {
            return call.getAsInt();
        } finally {
            LISTENER.remove();
        }
    }

    /** The warnings and errors of the last call. */
    List<Line> lines() {
        return lines;
    }
}
