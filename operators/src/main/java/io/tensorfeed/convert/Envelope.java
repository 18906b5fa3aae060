package io.tensorfeed.convert;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Source;
import org.jspecify.annotations.Nullable;

/**
 * What the transport knows about a frame. Every part is null where there is none.
 *
 * @param key the record's key, which should be the stream id
 * @param timestampMicros stands in for a missing capture time
 * @param traceparent the W3C trace header, passed on unread
 */
public record Envelope(
        @Nullable Source source,
        @Nullable ByteSlice key,
        @Nullable Long timestampMicros,
        @Nullable ByteSlice traceparent) {

    public static final Envelope NONE = new Envelope(null, null, null, null);
}
