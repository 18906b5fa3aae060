package io.tensorfeed.video;

import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.video.VideoDecoder.Condition;
import io.tensorfeed.video.VideoDecoder.Output;
import io.tensorfeed.video.bitstream.StreamFormat;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Accounts for the pictures that a decoder has had, from their packets to their outcomes. */
final class PictureLedger<T> {
    private final Dependencies dependencies;
    private final Reporter<T> reporter;
    private final StreamFormat format;

    /** All that have no outcome, by their packets' indexes. */
    private final NavigableMap<Long, HeldPicture<T>> held = new TreeMap<>();

    /** Those of them that have come out of the decoder, in display order. */
    private final Deque<HeldPicture<T>> decoded = new ArrayDeque<>();

    PictureLedger(Dependencies dependencies, Reporter<T> reporter, StreamFormat format) {
        this.dependencies = dependencies;
        this.reporter = reporter;
        this.format = format;
    }

    int size() {
        return held.size();
    }

    void hold(HeldPicture<T> picture) {
        held.put(picture.index, picture);
    }

    /** The earliest packet that a held picture, or one still to come, may need. */
    long earliestNeeded() {
        long earliest = dependencies.earliestAnchor();
        for (HeldPicture<T> picture : held.values()) {
            earliest = Math.min(earliest, picture.lineage.anchor());
        }
        return Math.max(earliest, 0);
    }

    /** Puts in doubt the pictures from this packet on, up to the next entry point. */
    void breakBefore(long index, String cause) {
        dependencies.breakBefore(index, cause);
        held.tailMap(index, true).values().forEach(later -> later.lineage = later.lineage.brokenBefore(index, cause));
    }

    /** Puts in doubt all that this decoder makes after a damaged packet. */
    void spoilAfter(long index, String cause) {
        dependencies.breakBefore(Lineage.NEVER, cause);
        for (HeldPicture<T> later : held.tailMap(index, false).values()) {
            later.lineage = later.lineage.brokenBefore(Lineage.NEVER, cause);
        }
    }

    /**
     * Takes a picture from the decoder. One that already has its outcome is closed.
     *
     * @param forced whether it came out in a drain, so that pictures still to come may be shown before it
     */
    void take(Output output, boolean forced) {
        long entryPoint = dependencies.recoveredBy(output.index());
        if (entryPoint != Lineage.NO_ANCHOR) {
            for (HeldPicture<T> later : held.tailMap(entryPoint, true).values()) {
                if (later.planes == null) {
                    later.lineage = later.lineage.anchoredAt(entryPoint);
                }
            }
            if (!forced) {
                dependencies.completeRecovery(entryPoint);
            }
        }
        HeldPicture<T> picture = held.get(output.index());
        if (picture == null || picture.planes != null) {
            output.planes().close();
            return;
        }
        picture.planes = output.planes();
        decoded.addLast(picture);
        picture.damaged |= output.condition() == Condition.DAMAGED;
        if (!picture.judged) {
            picture.judged = true;
            if (picture.damaged) {
                condemnFollowers(picture);
            } else if (output.condition() == Condition.REFERENCE_MISSING && picture.lineage.isSound()) {
                breakBefore(
                        picture.index,
                        "a frame was lost since the last entry point: the decoder lacks one that sequence "
                                + picture.sequence + " refers to");
            }
        }
    }

    /** Settles the pictures that are still inside the decoder by this account, but not by the decoder's. */
    void settleVanished(LongPredicate stillInside) {
        for (HeldPicture<T> picture : List.copyOf(held.values())) {
            if (picture.planes == null && !stillInside.test(picture.index)) {
                condemnFollowers(picture);
                reporter.settle(withdraw(picture), format);
            }
        }
    }

    /** Takes a picture out of the account, so that the caller can give it its outcome. */
    @Nullable
    HeldPicture<T> withdraw(long index) {
        HeldPicture<T> picture = held.get(index);
        dependencies.neverShown(index);
        if (picture != null) {
            withdraw(picture).closePlanes();
        }
        return picture;
    }

    /**
     * Gives the decoded pictures their outcomes, in display order.
     *
     * @param waitForEarlier whether each has to wait until all that were decoded before it have come out undamaged
     */
    void release(boolean waitForEarlier) {
        while (!decoded.isEmpty()) {
            HeldPicture<T> next = decoded.getFirst();
            if (waitForEarlier && held.headMap(next.index).values().stream().anyMatch(each -> each.planes == null)) {
                return;
            }
            decoded.removeFirst();
            held.remove(next.index);
            reporter.settle(next, format);
        }
    }

    /** Drops all, when their decoder is gone. */
    void dropAll(String cause) {
        List<HeldPicture<T>> all = List.copyOf(held.values());
        clear();
        all.forEach(picture -> reporter.awaiting(picture.ticket, cause));
    }

    /** Forgets all, with no outcome. */
    void clear() {
        decoded.forEach(HeldPicture::closePlanes);
        decoded.clear();
        held.clear();
    }

    List<T> tickets() {
        return held.values().stream().map(picture -> picture.ticket).toList();
    }

    void save(DataOutput out, TicketCodec<T> tickets) throws IOException {
        out.writeInt(held.size());
        for (HeldPicture<T> picture : held.values()) {
            picture.save(out, tickets);
        }
    }

    void restore(DataInput in, TicketCodec<T> tickets) throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            hold(HeldPicture.restore(in, tickets));
        }
    }

    private HeldPicture<T> withdraw(HeldPicture<T> picture) {
        held.remove(picture.index);
        decoded.remove(picture);
        dependencies.neverShown(picture.index);
        return picture;
    }

    /** A leading picture that lacks its references may well look damaged, and nothing that counts is made from it. */
    private void condemnFollowers(HeldPicture<T> picture) {
        if (picture.lineage.isSound() || !dependencies.leadsARecovery(picture.index)) {
            spoilAfter(picture.index, Reporter.lostAs(picture.sequence, FindingCode.CORRUPT_VIDEO.name()));
        }
    }
}
