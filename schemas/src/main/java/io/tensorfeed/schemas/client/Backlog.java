package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.client.FrameQueue.Ticket;
import io.tensorfeed.schemas.client.OutgoingFrame.Video;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The frames that Kafka has not been given yet, oldest first, and the rules for dropping them. A video frame takes with
 * it its stream's later frames up to the next entry point, even those still to come, since they may depend on it. The
 * record that ends a stream is never dropped. Not thread-safe.
 */
final class Backlog {
    /** A waiting frame. */
    static final class Entry {
        final OutgoingFrame frame;
        final Ticket ticket;
        private @Nullable RescuedParameterSets rescued;

        Entry(OutgoingFrame frame, Ticket ticket) {
            this.frame = frame;
            this.ticket = ticket;
        }

        byte[] value() {
            return frame.value(rescued);
        }

        private boolean isDroppable() {
            Video video = frame.video();
            return video == null || !video.endsStream();
        }
    }

    private final Set<Entry> entries = new LinkedHashSet<>();

    /** The video streams whose frames are dropped until an entry point comes. */
    private final Map<String, RescuedParameterSets> interrupted = new HashMap<>();

    private final Map<String, Long> droppedByStream = new HashMap<>();
    private final List<Ticket> unreported = new ArrayList<>();
    private long bytes;
    private long dropped;

    /** Returns false if the frame was dropped at once, as part of a run. */
    boolean add(Entry entry) {
        RescuedParameterSets rescued = interrupted.get(entry.frame.streamId());
        if (rescued != null && !resumesAt(entry, rescued)) {
            discard(entry, rescued);
            return false;
        }
        interrupted.remove(entry.frame.streamId());
        entries.add(entry);
        bytes += entry.ticket.bytes;
        return true;
    }

    /** Drops a waiting frame and all that may depend on it, unless it ends a stream. */
    void drop(Entry first) {
        Video video = first.frame.video();
        if (video == null) {
            remove(first);
            count(first);
        } else if (!video.endsStream()) {
            dropRun(first, new RescuedParameterSets(video.codec()));
        }
    }

    private void dropRun(Entry first, RescuedParameterSets rescued) {
        String stream = first.frame.streamId();
        Iterator<Entry> run = entries.stream()
                .dropWhile(entry -> entry != first)
                .filter(entry -> entry.frame.streamId().equals(stream))
                .toList()
                .iterator();
        for (Entry entry = run.next(); entry == first || !resumesAt(entry, rescued); entry = run.next()) {
            remove(entry);
            discard(entry, rescued);
            if (!run.hasNext()) {
                interrupted.merge(stream, rescued, (later, earlier) -> joined(earlier, later));
                return;
            }
        }
    }

    /** Whether the stream can go on at this frame. If that is an entry point, it is given the rescued sets. */
    private static boolean resumesAt(Entry entry, RescuedParameterSets rescued) {
        Video video = entry.frame.video();
        if (video == null || video.endsStream() || video.codec() != rescued.codec) {
            return true;
        }
        if (!video.isEntryPoint()) {
            return false;
        }
        entry.rescued = joined(rescued, entry.rescued);
        return true;
    }

    private static RescuedParameterSets joined(RescuedParameterSets earlier, @Nullable RescuedParameterSets later) {
        if (later == null) {
            return earlier;
        }
        if (later.codec != earlier.codec) {
            return later;
        }
        earlier.addAll(later);
        return earlier;
    }

    private void discard(Entry entry, RescuedParameterSets rescued) {
        if (entry.rescued != null) {
            rescued.addAll(entry.rescued);
        }
        Video video = entry.frame.video();
        if (video != null) {
            rescued.addFrom(video.frame().data());
        }
        count(entry);
    }

    private void count(Entry entry) {
        dropped++;
        droppedByStream.merge(entry.frame.streamId(), 1L, Long::sum);
        unreported.add(entry.ticket);
    }

    void remove(Entry entry) {
        entries.remove(entry);
        bytes -= entry.ticket.bytes;
    }

    @Nullable
    Entry oldest() {
        return entries.isEmpty() ? null : entries.iterator().next();
    }

    @Nullable
    Entry oldestDroppable() {
        return entries.stream().filter(Entry::isDroppable).findFirst().orElse(null);
    }

    /** Empties the backlog. These frames do not count as dropped. */
    List<Ticket> clear() {
        List<Ticket> all = entries.stream().map(entry -> entry.ticket).toList();
        entries.clear();
        bytes = 0;
        return all;
    }

    /** The frames that were dropped since the last call. */
    List<Ticket> takeDropped() {
        List<Ticket> all = List.copyOf(unreported);
        unreported.clear();
        return all;
    }

    int size() {
        return entries.size();
    }

    long bytes() {
        return bytes;
    }

    long dropped() {
        return dropped;
    }

    long dropped(String streamId) {
        return droppedByStream.getOrDefault(streamId, 0L);
    }
}
