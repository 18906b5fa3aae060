package io.tensorfeed.video;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.OnLoss;
import io.tensorfeed.video.RecentRecords.Match;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.CodedPicture;
import io.tensorfeed.video.bitstream.CodedPicture.Setup;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns one stream's records into pictures in display order. Each record comes with a ticket, of which the listener
 * hears exactly once, in the same call or a later one. For one thread at a time.
 *
 * <p>A stream that is restored or {@linkplain #suspend suspended} has no decoder. Before it goes on it decodes its
 * records since an entry point again, silently. In {@link ReplayMode#PACKETS} it does that by itself. In {@link
 * ReplayMode#OFFSETS} the caller asks {@link #needsReplayBefore} or {@link #needsReplayToFlush}, and if so passes each
 * of the {@link #wantedRecords} to {@link #replay}, or calls {@link #abandonReplay}.
 */
public final class VideoStream<T> implements AutoCloseable {
    private static final int SAVED_VERSION = 1;
    private static final String NO_ENTRY_POINT = "the stream has had no entry point yet";
    private static final String SEQUENCE_ENDED = "the coded sequence has ended, and no entry point has come since";
    private static final String NO_PARAMETER_SETS =
            "its entry point came without the parameter sets that it needs; make"
                    + " the camera or the producer send them (SPS and PPS, and HEVC's VPS) in band, at each entry point";

    private final DecoderPool pool;
    private final ReplayMode mode;
    private final Reporter<T> reporter;
    private final StreamDecoder decoder;
    private StreamPosition position = new StreamPosition();
    private boolean onlyEntryPoints;
    private boolean allAreWanted = true;

    /** Null while the stream waits for an entry point. */
    private @Nullable DecodingRun<T> run;

    private String whyWaiting = NO_ENTRY_POINT;

    /** The id is only for the log. */
    public VideoStream(String streamId, DecoderPool pool, ReplayMode mode, VideoListener<T> listener) {
        this.pool = pool;
        this.mode = mode;
        this.reporter = new Reporter<>(listener, pool.settings().onLoss());
        this.decoder = new StreamDecoder(streamId, pool);
    }

    /** Words to add to each {@code AWAITING_KEYFRAME} from now on, such as that the Kafka key is wrong. Not saved. */
    public void hint(@Nullable String hint) {
        reporter.hint = hint;
    }

    /**
     * From now on, other records are accepted with no picture and without being decoded, and the stream shares its
     * decoder. Not saved.
     */
    public void decodeOnlyEntryPoints() {
        onlyEntryPoints = true;
        allAreWanted = false;
    }

    /** Undoes {@link #decodeOnlyEntryPoints}: at once, or at the next entry point if a record was passed over. */
    public void decodeAll() {
        allAreWanted = true;
    }

    /**
     * Takes the stream's next record. Leave out one that has been rejected: its loss shows in the next one's sequence.
     * No reference to the frame or its data is kept.
     *
     * @param source needed to resume in {@link ReplayMode#OFFSETS}
     * @throws IllegalStateException if {@link #needsReplayBefore} this frame
     */
    public void accept(VideoFrame frame, @Nullable Source source, T ticket) {
        if (needsPast(frame)) {
            resume();
        }
        if (position.turnsAwayAsStale(frame)) {
            reporter.awaiting(ticket, position.staleness(frame));
        } else if (frame.packet().length() == 0) {
            stop(NO_ENTRY_POINT);
            forget();
            reporter.noPicture(ticket);
        } else {
            if (position.isOtherGeneration(frame)) {
                stop(NO_ENTRY_POINT);
                position = new StreamPosition();
                reporter.colorAssumed = false;
            }
            acceptInGeneration(frame, source, ticket);
            stopIfOver();
            if (run == null) {
                decoder.lend();
            }
        }
    }

    /**
     * For a silent stream: releases the pictures that are held back, and gives up the decoder. The stream can go on
     * where it was, though a picture that then comes may belong before one that is released now.
     *
     * @throws IllegalStateException if {@link #needsReplayToFlush}
     */
    public void suspend() {
        resumeForTickets();
        if (run != null) {
            run.drain();
            run.suspend();
        }
        stopIfOver();
        decoder.release();
    }

    /**
     * Releases the pictures that are held back, gives up the decoder, and forgets all.
     *
     * @throws IllegalStateException if {@link #needsReplayToFlush}
     */
    public void end() {
        resumeForTickets();
        stop(NO_ENTRY_POINT);
        forget();
    }

    /** Whether the stream is as a new one, so that it need not be kept. */
    public boolean isBlank() {
        return position.isBlank();
    }

    /** The tickets that have no outcome yet, in the order of their records. */
    public List<T> heldTickets() {
        return run == null ? List.of() : run.tickets();
    }

    public boolean needsReplayBefore(VideoFrame next) {
        return run != null && run.replaysFromSource() && needsPast(next);
    }

    /** Whether a replay has to come before {@link #suspend} or {@link #end}. */
    public boolean needsReplayToFlush() {
        return run != null && run.replaysFromSource() && run.holdsTickets();
    }

    /** The records that a replay still has to have. They are in one partition, at rising offsets. */
    public List<Source> wantedRecords() {
        return run != null && run.replaysFromSource() ? run.wanted() : List.of();
    }

    /**
     * Takes the {@link VideoFrame#packet} of the first of the {@link #wantedRecords}.
     *
     * @return whether more are wanted; false also if the replay has failed, and the held tickets are dropped
     */
    public boolean replay(ByteSlice packet) {
        if (run == null || !run.replaysFromSource()) {
            throw new IllegalStateException("the stream wants no record");
        }
        run.replay(packet);
        if (run.isSuspended()) {
            return true;
        }
        stopIfOver();
        return false;
    }

    /**
     * Gives up the replay. The held tickets, and the pictures up to the next entry point, are dropped.
     *
     * @param why a short clause for their findings, such as "offset 7 is no longer in the topic"
     */
    public void abandonReplay(String why) {
        if (run != null && run.isSuspended()) {
            run.abandonReplay(why);
            stopIfOver();
        }
    }

    /** Writes all that {@link #restore} needs, which includes no pixels. The stream goes on undisturbed. */
    public void save(DataOutput out, TicketCodec<T> tickets) throws IOException {
        out.writeByte(SAVED_VERSION);
        position.save(out);
        out.writeBoolean(reporter.colorAssumed);
        out.writeUTF(whyWaiting);
        out.writeBoolean(run != null);
        if (run != null) {
            run.save(out, tickets);
        }
    }

    /** Makes a new stream into a suspended copy of a saved one. No decoder is made, and the listener hears nothing. */
    public void restore(DataInput in, TicketCodec<T> tickets) throws IOException {
        if (!isBlank()) {
            throw new IllegalStateException("only a new stream can be restored");
        }
        int version = in.readUnsignedByte();
        if (version != SAVED_VERSION) {
            throw new IOException("a video stream's state has version " + version + ", but this release reads only "
                    + SAVED_VERSION + "; restore it with the release that saved it, or a later one");
        }
        position.restore(in);
        reporter.colorAssumed = in.readBoolean();
        whyWaiting = in.readUTF();
        if (in.readBoolean()) {
            run = DecodingRun.restore(in, tickets, position.codec(), decoder, reporter, newJournal());
        }
    }

    /** Frees the decoder and the held pictures. Their tickets get no outcome. */
    @Override
    public void close() {
        if (run != null) {
            run.close();
            run = null;
        }
        forget();
    }

    private void acceptInGeneration(VideoFrame frame, @Nullable Source source, T ticket) {
        long sequence = frame.frame().sequence();
        AccessUnit unit = null;
        Finding malformed = null;
        try {
            unit = position.read(frame);
        } catch (MalformedVideoException e) {
            malformed = Reporter.corrupt(e.reason());
        }
        boolean start = unit != null && (unit.isEntryPoint() || unit.announced() != null);
        if (position.hasPassed(frame)) {
            Match match = position.compare(frame);
            if (match == Match.SAME || !start) {
                if (match == Match.DIFFERENT) {
                    lose("the counter has started again, at or before sequence " + sequence);
                }
                reporter.repeated(ticket, sequence, position.sequence(), match == Match.SAME);
                return;
            }
            stop("the counter has started again at sequence " + sequence + ", and no entry point has come since");
            position.startCounterAgain();
        } else if (position.skipsTo(frame)) {
            lose("a frame was lost since the last entry point: sequence " + sequence + " follows "
                    + position.sequence());
        }
        position.advance(frame, start);
        if (malformed != null) {
            reject(frame, ticket, malformed);
        } else if (unit != null) {
            if (frame.codec() != position.codec()) {
                stop(NO_ENTRY_POINT);
            }
            position.adopt(frame.codec(), unit.sets());
            try {
                acceptUnit(frame, unit, source, ticket);
            } catch (RejectedFrameException e) {
                reject(frame, ticket, e.finding());
            }
        }
    }

    private void acceptUnit(VideoFrame frame, AccessUnit unit, @Nullable Source source, T ticket)
            throws RejectedFrameException {
        pool.requireUsable();
        CodedPicture picture = unit.picture();
        if (unit.announced() != null && (picture == null || picture.setup() == null)) {
            frame.checkSize(unit.announced());
        }
        if (allAreWanted && (run != null || unit.isEntryPoint())) {
            onlyEntryPoints = false;
        }
        decoder.takeTurns(onlyEntryPoints);
        boolean wanted = !onlyEntryPoints || unit.isEntryPoint() || (run != null && run.awaitsSecondField());
        if (picture == null || !wanted) {
            reporter.noPicture(ticket);
        } else {
            acceptPicture(frame, picture, source, ticket);
        }
        if (unit.endsSequence() || (onlyEntryPoints && run != null && !run.awaitsSecondField())) {
            stop(SEQUENCE_ENDED);
        }
    }

    private void acceptPicture(VideoFrame frame, CodedPicture picture, @Nullable Source source, T ticket)
            throws RejectedFrameException {
        Setup setup = picture.setup();
        boolean entryPoint = picture.kind().isEntryPoint();
        if (setup == null) {
            if (entryPoint) {
                stop(NO_PARAMETER_SETS);
            } else {
                lose("sequence " + frame.frame().sequence() + " refers to parameter sets that were not sent");
            }
            reporter.awaiting(ticket, run == null ? whyWaiting : "it refers to parameter sets that were not sent");
            return;
        }
        if (run != null) {
            if (run.endsAt(picture)) {
                stop(SEQUENCE_ENDED);
            } else if (!run.format().equals(setup.format())) {
                stop("the stream's parameter sets have changed, and no entry point has come since");
            } else {
                run.checkContinuity(picture);
                stopIfOver();
            }
        }
        if (run == null && !entryPoint) {
            reporter.awaiting(ticket, whyWaiting);
            return;
        }
        frame.checkSize(setup.format());
        if (run == null) {
            run = new DecodingRun<>(setup, decoder, reporter, newJournal());
        }
        run.decode(frame, picture, setup, source, ticket);
    }

    private void reject(VideoFrame frame, T ticket, Finding cause) {
        long sequence = frame.frame().sequence();
        if (run == null) {
            whyWaiting =
                    "the stream has had no entry point since sequence " + sequence + " was rejected as " + cause.code();
        }
        lose(Reporter.lostAs(sequence, cause.code()));
        reporter.rejected(ticket, cause);
    }

    private void lose(String cause) {
        if (run != null) {
            run.lose(cause);
            stopIfOver();
        }
    }

    private void stopIfOver() {
        String cause = run == null ? null : run.whyOver();
        if (cause != null) {
            stop(cause);
        }
    }

    /** Releases the pictures that are held back, and waits for an entry point. The decoder is kept for that. */
    private void stop(String cause) {
        if (run != null) {
            run.drain();
            run = null;
        }
        whyWaiting = cause;
    }

    private void forget() {
        decoder.release();
        position = new StreamPosition();
        reporter.colorAssumed = false;
    }

    /** Whether the stream is suspended, and this frame may need its earlier records or release their pictures. */
    private boolean needsPast(VideoFrame next) {
        if (run == null || !run.isSuspended()) {
            return false;
        }
        boolean gapEndsRun = pool.settings().onLoss() == OnLoss.WAIT && position.skipsTo(next);
        boolean standsAlone =
                next.packet().length() == 0 || position.isOtherGeneration(next) || gapEndsRun || position.isIdr(next);
        return run.holdsTickets() || !standsAlone;
    }

    private void resumeForTickets() {
        if (run != null && run.isSuspended() && run.holdsTickets()) {
            resume();
        }
    }

    private void resume() {
        if (run != null) {
            if (run.replaysFromSource()) {
                throw new IllegalStateException("the stream needs a replay first");
            }
            run.resume();
            stopIfOver();
        }
    }

    private Journal newJournal() {
        return new Journal(mode, pool.settings());
    }
}
