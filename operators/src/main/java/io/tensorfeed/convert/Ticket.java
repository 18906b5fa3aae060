package io.tensorfeed.convert;

import io.tensorfeed.schemas.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What a caller gives with an input, and gets back with its result.
 *
 * @param number the caller's count of its inputs; -1 where it gave none
 * @param stamp the caller's own, such as Flink's timestamp of the record
 */
@Internal
public record Ticket(long number, @Nullable Long stamp) {
    /** Of news of a stream, and of an input that came without a ticket. */
    public static final Ticket NONE = new Ticket(-1, null);
}
