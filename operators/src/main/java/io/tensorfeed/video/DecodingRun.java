package io.tensorfeed.video;

import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.video.VideoDecoder.Output;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.CodedPicture;
import io.tensorfeed.video.bitstream.CodedPicture.Setup;
import io.tensorfeed.video.bitstream.StreamFormat;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a stream that is decoded in one go and in one format, from an entry point on. It outlives its decoder:
 * while it is suspended it has none, and a replay of its journal brings a new one to the same place.
 */
final class DecodingRun<T> {
    /** No encoder puts this many pictures between a picture's decoding and its showing. */
    private static final int LONGEST_HOLD = 128;

    private final Setup began;
    private final StreamDecoder decoder;
    private final Reporter<T> reporter;
    private final Journal journal;
    private final Dependencies dependencies = new Dependencies();
    private final PictureLedger<T> ledger;
    private long nextIndex;

    private boolean suspended;

    /** The packets that a new decoder still has to take. Empty if the run is suspended and its journal is incomplete. */
    private final Deque<Journal.Entry> toReplay = new ArrayDeque<>();

    /** Why the run has no decoder and never will again. */
    private @Nullable String failure;

    DecodingRun(Setup began, StreamDecoder decoder, Reporter<T> reporter, Journal journal) {
        this.began = began;
        this.decoder = decoder;
        this.reporter = reporter;
        this.journal = journal;
        this.ledger = new PictureLedger<>(dependencies, reporter, began.format());
    }

    StreamFormat format() {
        return began.format();
    }

    boolean holdsTickets() {
        return ledger.size() > 0;
    }

    List<T> tickets() {
        return ledger.tickets();
    }

    boolean isSuspended() {
        return suspended;
    }

    boolean awaitsSecondField() {
        return dependencies.awaitsSecondField();
    }

    /** Why no picture still to come would be converted without a new entry point, or null if one would. */
    @Nullable
    String whyOver() {
        if (failure != null) {
            return failure;
        }
        Lineage next = dependencies.current();
        return reporter.lets(next) || dependencies.isRecovering() ? null : next.doubt();
    }

    /**
     * Whether the run has to be drained before this picture. At an IDR picture that is done wherever some are held: they
     * come out sooner, HEVC cannot be told to throw them away, and damage to them is known before it can spread.
     */
    boolean endsAt(CodedPicture picture) {
        if (suspended || picture.spliced()) {
            return true;
        }
        boolean spoiled = dependencies.current().wholeFrom() == Lineage.NEVER;
        return picture.kind().isEntryPoint()
                && !dependencies.isSecondField(picture)
                && (spoiled || (picture.kind() == CodedPicture.Kind.IDR && holdsTickets()));
    }

    /** Notes that something is missing before the next packet. */
    void lose(String cause) {
        dropLoneField();
        ledger.breakBefore(nextIndex, cause);
    }

    /** Notes what the picture's own header shows to be missing before it. */
    void checkContinuity(CodedPicture picture) {
        if (!dependencies.isSecondField(picture)) {
            dropLoneField();
        }
        String gap = dependencies.gapBefore(picture);
        if (gap != null) {
            lose(gap);
        }
    }

    void decode(VideoFrame frame, CodedPicture picture, Setup setup, @Nullable Source source, T ticket) {
        if (dependencies.isUndecodable(picture)) {
            reporter.awaiting(ticket, "it is a leading picture of the entry point that decoding began at");
            return;
        }
        long index = nextIndex++;
        long sequence = frame.frame().sequence();
        boolean second = dependencies.isSecondField(picture);
        boolean entryPoint = picture.kind().isEntryPoint() && !second;
        Lineage lineage = dependencies.add(index, picture);
        journal.add(index, entryPoint, setup.parameterSets(), frame.packet(), source);
        boolean shown = picture.shown() && !second;
        if (shown) {
            ledger.hold(new HeldPicture<>(index, ticket, sequence, frame.presentation(), entryPoint, lineage));
        }
        List<Output> outputs = new ArrayList<>();
        try {
            String refusal = decoder.decode(index, setup, frame.packet(), outputs);
            if (refusal != null) {
                String cause = Reporter.lostAs(sequence, FindingCode.CORRUPT_VIDEO.name());
                HeldPicture<T> own = ledger.withdraw(second ? index - 1 : index);
                if (second && own != null) {
                    reporter.awaiting(own.ticket, cause);
                }
                ledger.spoilAfter(index, cause);
                reporter.rejected(ticket, Reporter.corrupt("the decoder refuses the frame: " + refusal));
            } else if (!shown) {
                reporter.noPicture(ticket);
            }
        } catch (DecoderFailure e) {
            ledger.withdraw(index);
            reporter.rejected(ticket, Finding.of(FindingCode.DECODER_UNAVAILABLE, e.reason()));
            fail("the stream had no decoder at sequence " + sequence + " (" + e.reason() + ")", outputs);
            return;
        }
        outputs.forEach(output -> ledger.take(output, false));
        settle();
    }

    /** Gives every held ticket its outcome, and leaves the decoder empty. */
    void drain() {
        dropLoneField();
        List<Output> outputs = new ArrayList<>();
        try {
            decoder.drain(outputs);
        } catch (DecoderFailure e) {
            fail("the stream's decoder failed (" + e.reason() + ")", outputs);
            return;
        }
        outputs.forEach(output -> ledger.take(output, true));
        ledger.settleVanished(index -> false);
        ledger.release(false);
    }

    /** Prepares the replay, once the decoder is drained or gone. */
    void suspend() {
        suspended = failure == null;
        toReplay.clear();
        if (suspended && journal.lacks(ledger.earliestNeeded()) == null) {
            toReplay.addAll(journal.entries());
        }
    }

    /** Whether the caller has to find the packets. */
    boolean replaysFromSource() {
        return !toReplay.isEmpty() && journal.mode() == ReplayMode.OFFSETS;
    }

    List<Source> wanted() {
        return toReplay.stream().map(journal::sourceOf).toList();
    }

    /** Resumes a suspended run from the packets in its journal, or fails if that is incomplete. */
    void resume() {
        String lack = journal.lacks(ledger.earliestNeeded());
        if (lack != null) {
            abandonReplay(lack);
        }
        while (suspended) {
            replayNext(Objects.requireNonNull(toReplay.getFirst().packet()));
        }
    }

    void replay(ByteSlice packet) {
        Journal.Entry entry = toReplay.getFirst();
        if (entry.matches(packet)) {
            replayNext(packet);
        } else {
            abandonReplay("the record at offset " + entry.offset() + " is no longer the one that was decoded");
        }
    }

    void abandonReplay(String why) {
        decoder.release();
        fail("decoding could not resume after a restart or a silence, because " + why, List.of());
    }

    /** Frees the pictures that are held, with no outcome. */
    void close() {
        ledger.clear();
    }

    void save(DataOutput out, TicketCodec<T> tickets) throws IOException {
        Saved.writeBytes(began.parameterSets(), out);
        out.writeLong(nextIndex);
        dependencies.save(out);
        ledger.save(out, tickets);
        journal.save(out);
    }

    static <T> DecodingRun<T> restore(
            DataInput in,
            TicketCodec<T> tickets,
            VideoCodec codec,
            StreamDecoder decoder,
            Reporter<T> reporter,
            Journal journal)
            throws IOException {
        AccessUnit sets = Saved.readSets(codec, in);
        Setup began =
                new Setup(Objects.requireNonNull(sets.announced()), sets.sets().bytes());
        DecodingRun<T> run = new DecodingRun<>(began, decoder, reporter, journal);
        run.nextIndex = in.readLong();
        run.dependencies.restore(in);
        run.ledger.restore(in, tickets);
        journal.restore(in);
        run.suspend();
        return run;
    }

    /** What the decoder says of a packet has been heard the first time. Only held pictures are kept. */
    private void replayNext(ByteSlice packet) {
        Journal.Entry entry = toReplay.removeFirst();
        List<Output> outputs = new ArrayList<>();
        try {
            decoder.decode(entry.index(), new Setup(format(), entry.sets()), packet, outputs);
        } catch (DecoderFailure e) {
            outputs.forEach(output -> output.planes().close());
            abandonReplay(e.reason());
            return;
        }
        outputs.forEach(output -> ledger.take(output, false));
        if (toReplay.isEmpty()) {
            suspended = false;
            settle();
        }
    }

    private void settle() {
        ledger.settleVanished(index -> decoder.holds(index) && nextIndex - index <= LONGEST_HOLD);
        ledger.release(decoder.reportsDamageLate());
        journal.forgetBefore(ledger.earliestNeeded());
    }

    /** A decoder would make up the field that is missing. */
    private void dropLoneField() {
        HeldPicture<T> half = dependencies.awaitsSecondField() ? ledger.withdraw(nextIndex - 1) : null;
        if (half != null) {
            String cause = "a frame was lost since the last entry point: the second field of sequence " + half.sequence
                    + " did not come";
            ledger.breakBefore(nextIndex, cause);
            reporter.awaiting(half.ticket, cause);
        }
    }

    private void fail(String cause, List<Output> outputs) {
        outputs.forEach(output -> output.planes().close());
        failure = cause;
        suspended = false;
        toReplay.clear();
        ledger.dropAll(cause);
    }
}
