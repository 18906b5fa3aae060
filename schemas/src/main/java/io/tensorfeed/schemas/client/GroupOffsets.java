package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.client.segments.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A partition's progress as a group's offset. The offset is that of the oldest record that lacks segments, so that
 * nothing is lost. Its metadata says what has been returned since, so that nothing is repeated.
 */
final class GroupOffsets {
    private static final String TAG = "tensorfeed-1";
    private static final Pattern METADATA = Pattern.compile(TAG + " \\d{1,18}( [0-9a-f]{1,16} \\d{1,18})+");

    /** As many as fit a broker's default {@code offset.metadata.max.bytes}. */
    private static final int MAX_OPEN = 100;

    private GroupOffsets() {}

    static OffsetAndMetadata write(Progress progress) {
        if (progress.open().isEmpty() || progress.open().size() > MAX_OPEN) {
            return new OffsetAndMetadata(progress.resumeAt());
        }
        StringBuilder text = new StringBuilder(TAG + " " + progress.next());
        progress.open().forEach(open -> text.append(" " + Long.toHexString(open.id()) + " " + open.offset()));
        return new OffsetAndMetadata(progress.resumeAt(), text.toString());
    }

    static Progress read(@Nullable OffsetAndMetadata committed) {
        if (committed == null || !METADATA.matcher(committed.metadata()).matches()) {
            return Progress.at(-1);
        }
        String[] words = committed.metadata().split(" ", -1);
        List<Progress.Open> open = new ArrayList<>();
        for (int at = 2; at < words.length; at += 2) {
            open.add(new Progress.Open(Long.parseUnsignedLong(words[at], 16), Long.parseLong(words[at + 1])));
        }
        Progress progress = new Progress(Long.parseLong(words[1]), open, List.of());
        // Somebody may have moved the offset, and kept its metadata.
        return progress.resumeAt() == committed.offset() ? progress : Progress.at(-1);
    }
}
