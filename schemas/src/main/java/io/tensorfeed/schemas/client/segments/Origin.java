package io.tensorfeed.schemas.client.segments;

import io.tensorfeed.schemas.RecordHeaders;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka says of a record, or of its first segment.
 *
 * @param timestamp in milliseconds; negative where there is none
 * @param schemaInHeader whether it has the header {@link #SCHEMA_HEADER}
 */
@SuppressWarnings("ArrayRecordComponent") // Kafka's own arrays, passed on and never compared.
public record Origin(
        long offset, long timestamp, byte @Nullable [] key, byte @Nullable [] traceparent, boolean schemaInHeader) {
    /** Where Confluent's serializers can be told to name the value's schema. */
    public static final String SCHEMA_HEADER = "__value_schema_id";

    public static Origin of(ConsumerRecord<byte[], byte[]> record) {
        Header trace = record.headers().lastHeader(RecordHeaders.TRACEPARENT);
        return new Origin(
                record.offset(),
                record.timestamp(),
                record.key(),
                trace == null ? null : trace.value(),
                record.headers().lastHeader(SCHEMA_HEADER) != null);
    }

    long bytes() {
        return (key == null ? 0L : key.length) + (traceparent == null ? 0 : traceparent.length);
    }
}
