package io.tensorfeed.stream;

import io.tensorfeed.health.Vitals;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is remembered of one stream on one partition. It holds no pixels. */
public final class StreamState {
    /** Of two copies, the later is the greater. A stream changes without a new offset when it falls silent. */
    static final Comparator<StreamState> AGE =
            Comparator.<StreamState>comparingLong(state -> state.offset).thenComparingLong(state -> state.revision);

    /** The highest seen, which need not be the last: a frame in segments has the offset of its first. */
    long offset;

    long revision;
    long generation;
    long sequence;

    /** Of the generation. It is above {@code sequence} after a frame that came late or twice. */
    long highest;

    /** Whether the counter has gone on by one since it last stepped back, as one that has started again does. */
    boolean inStep;

    /** Records since the last frame that may have been this stream's, but could not be read. */
    long unread;

    /** Frames of an older generation since the last of this one. */
    int staleInARow;

    @Nullable
    StreamLayout layout;

    @Nullable
    Long fingerprint;

    boolean colorAssumed;
    boolean orientationIgnored;

    /** Whether an event has said that it is silent, and none yet that it is back. */
    boolean silent;

    final Vitals vitals = new Vitals();

    /** Not saved, so that the time for which a job was down is nobody's silence. */
    long heardAtMillis;

    /** Not saved: a few frames bring it back. */
    final Freezes.Evidence evidence = new Freezes.Evidence();

    /** Who saved the copy from which this one was restored. */
    Saver saver = Saver.UNKNOWN;

    /** Not saved: whether this copy has changed since it was restored. */
    boolean changed;

    /** What a video stream needs to resume; empty once it has ended, and null for a stream that was never video. */
    @Nullable
    ByteSlice video;

    /** By chooser and recipe. */
    final Map<String, LastChosen> chosen = new HashMap<>();

    /** Not saved: whether a decoder has the stream, which must then not be forgotten. */
    boolean pinned;

    /** Whether the saver of this copy had the stream's frames, and did not only keep the copy. */
    boolean savedByReader;

    void change() {
        revision++;
        changed = true;
    }

    /** Older formats say only that a stream is silent, and not since when. */
    void resume(long nowMillis) {
        heardAtMillis = nowMillis;
        vitals.assumeHeard(nowMillis);
        if (silent && !vitals.has(FindingCode.STREAM_SILENT)) {
            vitals.begin(
                    Finding.of(
                            FindingCode.STREAM_SILENT,
                            "the stream was silent when its state was saved; check the camera and its producer"),
                    nowMillis);
        }
    }

    /** Whether it was saved in the middle of its video. */
    boolean awaitsDecoder() {
        return video != null && video.length() > 0;
    }
}
