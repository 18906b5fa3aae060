package io.tensorfeed.schemas.client;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** The frames between {@code send} and the brokers' answer, bounded by their bytes. */
final class FrameQueue {
    /** The heap that a frame takes beside its bytes, rounded up. */
    private static final int ENTRY_OVERHEAD = 512;

    /** A frame's place in the queue. It holds none of the frame's bytes, which Kafka copies. */
    static final class Ticket {
        /** The future that {@code send} returns. Its caller may cancel or complete it. */
        final CompletableFuture<RecordMetadata> answer = new CompletableFuture<>();

        private final CompletableFuture<Boolean> settled = new CompletableFuture<>();
        private final long bytes;

        private Ticket(long bytes) {
            this.bytes = bytes;
        }
    }

    record Entry(ProducerRecord<byte[], byte[]> record, Ticket ticket) {}

    private final long capacity;
    private final WhenFull whenFull;

    /** Blocked callers go in turn, so that small frames cannot starve a large one. */
    private final Lock turn = new ReentrantLock(true);

    private final Deque<Entry> waiting = new ArrayDeque<>();
    private final Set<Ticket> taken = new HashSet<>();

    /** Every frame whose future is not complete yet, even if it is no longer waiting or with Kafka. */
    private final Set<Ticket> unanswered = ConcurrentHashMap.newKeySet();

    private long waitingBytes;
    private long takenBytes;
    private long dropped;
    private boolean closed;

    FrameQueue(long capacity, WhenFull whenFull) {
        this.capacity = capacity;
        this.whenFull = whenFull;
    }

    CompletableFuture<RecordMetadata> put(ProducerRecord<byte[], byte[]> record) throws InterruptedException {
        Entry entry =
                new Entry(record, new Ticket(ENTRY_OVERHEAD + (long) record.key().length + record.value().length));
        List<Entry> losers;
        turn.lockInterruptibly();
        try {
            losers = admit(entry);
        } finally {
            turn.unlock();
        }
        // Outside the locks, since a future runs its owner's code.
        losers.forEach(loser -> answer(loser.ticket(), null, new FrameDroppedException()));
        return entry.ticket().answer;
    }

    private synchronized List<Entry> admit(Entry entry) throws InterruptedException {
        long bytes = entry.ticket().bytes;
        while (whenFull == WhenFull.BLOCK && !closed && !fits(bytes, waitingBytes + takenBytes)) {
            wait();
        }
        if (closed) {
            throw new IllegalStateException("the producer is closed");
        }
        List<Entry> losers = new ArrayList<>();
        if (fits(bytes, whenFull == WhenFull.DROP_OLDEST ? takenBytes : waitingBytes + takenBytes)) {
            while (!fits(bytes, waitingBytes + takenBytes)) {
                losers.add(removeFirst());
            }
            waiting.add(entry);
            unanswered.add(entry.ticket());
            waitingBytes += bytes;
            notifyAll();
        } else {
            losers.add(entry);
        }
        dropped += losers.size();
        return losers;
    }

    /** A frame larger than the whole queue goes through alone. */
    private boolean fits(long bytes, long used) {
        return used == 0 || used + bytes <= capacity;
    }

    private Entry removeFirst() {
        Entry entry = waiting.remove();
        waitingBytes -= entry.ticket().bytes;
        return entry;
    }

    /**
     * The next frame, which can no longer be dropped; null once the queue is closed and empty. Kafka gets only half of
     * the queue's bytes: a frame cannot be taken back from it, and {@link WhenFull#DROP_OLDEST} needs some to drop.
     */
    synchronized @Nullable Entry take() throws InterruptedException {
        while (waiting.isEmpty()
                ? !closed
                : takenBytes > 0 && takenBytes + waiting.element().ticket().bytes > capacity / 2) {
            wait();
        }
        if (waiting.isEmpty()) {
            return null;
        }
        Entry entry = removeFirst();
        taken.add(entry.ticket());
        takenBytes += entry.ticket().bytes;
        return entry;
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
        List<Entry> failed;
        synchronized (this) {
            failed = List.copyOf(waiting);
            waiting.clear();
            waitingBytes = 0;
            notifyAll();
        }
        failed.forEach(entry -> answer(entry.ticket(), null, failure));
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
        return dropped;
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
