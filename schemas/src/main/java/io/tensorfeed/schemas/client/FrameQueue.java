package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.client.Backlog.Entry;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** The frames between {@code send} and the brokers' answer, bounded by their bytes and their age. */
final class FrameQueue {
    /** The heap that a frame takes beside its bytes, rounded up. */
    private static final int ENTRY_OVERHEAD = 512;

    /** A frame's place in the queue. It holds none of the frame's bytes, which Kafka copies. */
    static final class Ticket {
        /** The future that {@code send} returns. Its caller may cancel or complete it. */
        final CompletableFuture<RecordMetadata> answer = new CompletableFuture<>();

        final long bytes;

        private final CompletableFuture<Boolean> settled = new CompletableFuture<>();
        private final long queuedAt;

        private Ticket(long bytes, long queuedAt) {
            this.bytes = bytes;
            this.queuedAt = queuedAt;
        }
    }

    private final long capacity;
    private final WhenFull whenFull;
    private final long maxAgeNanos;
    private final LongSupplier nanoTime;

    /** Blocked callers go in turn, so that small frames cannot starve a large one. */
    private final Lock turn = new ReentrantLock(true);

    private final Backlog waiting = new Backlog();

    /** The frames that Kafka has, oldest first. */
    private final Set<Ticket> taken = new LinkedHashSet<>();

    /** Every frame whose future is not complete yet, even if it is no longer waiting or with Kafka. */
    private final Set<Ticket> unanswered = ConcurrentHashMap.newKeySet();

    private long takenBytes;
    private boolean closed;

    FrameQueue(long capacity, WhenFull whenFull) {
        this(capacity, whenFull, Long.MAX_VALUE, System::nanoTime);
    }

    FrameQueue(long capacity, WhenFull whenFull, long maxAgeNanos, LongSupplier nanoTime) {
        this.capacity = capacity;
        this.whenFull = whenFull;
        this.maxAgeNanos = maxAgeNanos;
        this.nanoTime = nanoTime;
    }

    CompletableFuture<RecordMetadata> put(OutgoingFrame frame) throws InterruptedException {
        Ticket ticket;
        turn.lockInterruptibly();
        try {
            ticket = admit(frame);
        } finally {
            turn.unlock();
            reportDrops();
        }
        return ticket.answer;
    }

    private synchronized Ticket admit(OutgoingFrame frame) throws InterruptedException {
        long bytes = ENTRY_OVERHEAD
                + (long) frame.streamId().length()
                + frame.encoded().length();
        dropStale();
        while (whenFull == WhenFull.BLOCK && !closed && !fits(bytes, waiting.bytes() + takenBytes)) {
            wait();
        }
        if (closed) {
            throw new IllegalStateException("the producer is closed");
        }
        Entry entry = new Entry(frame, new Ticket(bytes, nanoTime.getAsLong()));
        unanswered.add(entry.ticket);
        if (waiting.add(entry)) {
            makeRoomFor(entry);
            notifyAll();
        }
        return entry.ticket;
    }

    private void makeRoomFor(Entry newest) {
        if (whenFull == WhenFull.DROP_OLDEST && fits(newest.ticket.bytes, takenBytes)) {
            for (Entry oldest = waiting.oldestDroppable();
                    oldest != null && isOverfull();
                    oldest = waiting.oldestDroppable()) {
                waiting.drop(oldest);
            }
        } else if (isOverfull()) {
            waiting.drop(newest);
        }
    }

    /** A frame larger than the whole queue goes through alone. */
    private boolean fits(long bytes, long used) {
        return used == 0 || used + bytes <= capacity;
    }

    private boolean isOverfull() {
        return waiting.size() + taken.size() > 1 && waiting.bytes() + takenBytes > capacity;
    }

    private boolean isStale(Ticket ticket) {
        return nanoTime.getAsLong() - ticket.queuedAt > maxAgeNanos;
    }

    private void dropStale() {
        for (Entry oldest = waiting.oldestDroppable();
                oldest != null && isStale(oldest.ticket);
                oldest = waiting.oldestDroppable()) {
            waiting.drop(oldest);
            notifyAll();
        }
    }

    /** Runs outside the locks, since a future runs its owner's code. */
    private void reportDrops() {
        List<Ticket> dropped;
        synchronized (this) {
            dropped = waiting.takeDropped();
        }
        dropped.forEach(ticket -> answer(ticket, null, new FrameDroppedException()));
    }

    /** The next frame, which can no longer be dropped; null once the queue is closed and empty. */
    @Nullable
    Entry take() throws InterruptedException {
        while (true) {
            try {
                synchronized (this) {
                    long droppedBefore = waiting.dropped();
                    dropStale();
                    Entry next = waiting.oldest();
                    if (next == null && closed) {
                        return null;
                    }
                    if (next != null && kafkaHasRoomFor(next.ticket)) {
                        waiting.remove(next);
                        taken.add(next.ticket);
                        takenBytes += next.ticket.bytes;
                        return next;
                    }
                    if (waiting.dropped() == droppedBefore) {
                        wait();
                    }
                }
            } finally {
                reportDrops();
            }
        }
    }

    /**
     * A frame cannot be taken back from Kafka. So that there are some left to drop, Kafka gets only half of the queue's
     * bytes, and nothing more while it holds a frame that is past the age limit.
     */
    private boolean kafkaHasRoomFor(Ticket next) {
        return taken.isEmpty()
                || (takenBytes + next.bytes <= capacity / 2
                        && !isStale(taken.iterator().next()));
    }

    /** Frees a taken frame's room, and tells its sender. Only the first call for a ticket counts. */
    void settle(Ticket ticket, @Nullable RecordMetadata first, @Nullable Throwable failure) {
        synchronized (this) {
            if (!taken.remove(ticket)) {
                return;
            }
            takenBytes -= ticket.bytes;
            notifyAll();
        }
        answer(ticket, first, failure);
    }

    void failWaiting(Throwable failure) {
        List<Ticket> failed;
        synchronized (this) {
            failed = waiting.clear();
            notifyAll();
        }
        failed.forEach(ticket -> answer(ticket, null, failure));
    }

    private void answer(Ticket ticket, @Nullable RecordMetadata first, @Nullable Throwable failure) {
        if (failure == null) {
            ticket.answer.complete(first);
        } else {
            ticket.answer.completeExceptionally(failure);
        }
        ticket.settled.complete(true);
        unanswered.remove(ticket);
    }

    /** Completes when every frame that is here now has its answer. */
    CompletableFuture<Void> drained() {
        return CompletableFuture.allOf(
                unanswered.stream().map(ticket -> ticket.settled).toArray(CompletableFuture<?>[]::new));
    }

    synchronized long dropped() {
        return waiting.dropped();
    }

    synchronized long dropped(String streamId) {
        return waiting.dropped(streamId);
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
