package io.tensorfeed.flink;

import io.tensorfeed.convert.Ticket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/** Keeps watermarks and the like behind the results of the records that came before them. */
final class InputOrder {
    private record Follower(long after, ThrowingRunnable<Exception> forward) {}

    /** The numbers of the tickets that have not come back. */
    private final NavigableSet<Long> open = new TreeSet<>();

    private final Deque<Follower> followers = new ArrayDeque<>();
    private long issued;

    Ticket issue(@Nullable Long timestamp) {
        open.add(++issued);
        return new Ticket(issued, timestamp);
    }

    /** Runs {@code forward} once every ticket so far has come back. */
    void follow(ThrowingRunnable<Exception> forward) {
        followers.add(new Follower(issued, forward));
        release();
    }

    void redeem(Ticket ticket) {
        open.remove(ticket.number());
        release();
    }

    private void release() {
        while (!followers.isEmpty()
                && (open.isEmpty() || open.first() > followers.getFirst().after())) {
            ThrowingRunnable.unchecked(followers.remove().forward()).run();
        }
    }
}
