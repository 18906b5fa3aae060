package io.tensorfeed.schemas.client.segments;

import java.util.List;

/**
 * How far a partition has been read, without any record's bytes. Reading again from {@link #resumeAt} brings back the
 * segments of the open records.
 *
 * @param next every record before this offset has been passed on, unless it is open
 * @param open the records that lack segments
 * @param finished the ids of the latest records that have been passed on or given up, oldest first
 */
public record Progress(long next, List<Open> open, List<Long> finished) {
    /** A record's id, and the offset of its first segment. */
    public record Open(long id, long offset) {}

    public Progress {
        open = List.copyOf(open);
        finished = List.copyOf(finished);
    }

    /** Nothing is open. A negative offset stands for one that is not known yet. */
    public static Progress at(long next) {
        return new Progress(next, List.of(), List.of());
    }

    public long resumeAt() {
        return open.stream().mapToLong(Open::offset).reduce(next, Math::min);
    }
}
