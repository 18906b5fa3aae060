package io.tensorfeed.schemas.client.segments;

import io.tensorfeed.schemas.RecordHeaders;
import java.nio.charset.StandardCharsets;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** Splits a record that is too large for its topic. */
public final class Segments {
    /** The most segments that a record may have. */
    public static final int MAX_COUNT = 1 << 16;

    /** The four headers at their longest. */
    private static final long HEADER_BYTES =
            SizeLimit.bytesAround(null, headers(new UUID(0, 0).toString(), MAX_COUNT, MAX_COUNT, Integer.MAX_VALUE))
                    - SizeLimit.bytesAround(null, List.of());

    private Segments() {}

    /**
     * The longest value that can travel in segments.
     *
     * @param around from {@link SizeLimit#bytesAround}, since every segment repeats the record's key and headers
     */
    public static long capacity(long around, SizeLimit limit) {
        long room = limit.bytes() - around - HEADER_BYTES;
        // Segments that are mostly headers would multiply the record's size.
        return room < around ? 0 : room * MAX_COUNT;
    }

    /**
     * The record itself if it fits, and otherwise its segments, each of which is copied out only when it is asked for.
     *
     * @throws RecordTooLargeException if it is past the {@link #capacity}
     */
    public static List<ProducerRecord<byte[], byte[]>> split(ProducerRecord<byte[], byte[]> record, SizeLimit limit) {
        byte[] value = record.value();
        long around = SizeLimit.bytesAround(record.key(), record.headers());
        if (around + value.length <= limit.bytes()) {
            return List.of(record);
        }
        long capacity = capacity(around, limit);
        if (value.length > capacity) {
            throw new RecordTooLargeException("A record of " + value.length + " bytes, with " + around
                    + " of key and headers, cannot be split into segments of " + limit.bytes() + "; raise "
                    + limit.setting() + ".");
        }
        long room = capacity / MAX_COUNT;
        int count = (int) ((value.length + room - 1) / room);
        String id = UUID.randomUUID().toString();
        return new AbstractList<>() {
            @Override
            public ProducerRecord<byte[], byte[]> get(int index) {
                long from = Objects.checkIndex(index, count) * room;
                List<Header> headers = new ArrayList<>(List.of(record.headers().toArray()));
                headers.addAll(headers(id, index, count, value.length));
                byte[] slice = Arrays.copyOfRange(value, (int) from, (int) Math.min(from + room, value.length));
                return new ProducerRecord<>(
                        record.topic(), record.partition(), record.timestamp(), record.key(), slice, headers);
            }

            @Override
            public int size() {
                return count;
            }
        };
    }

    private static List<Header> headers(String id, int index, int count, int length) {
        return List.of(
                header(RecordHeaders.SEGMENT_ID, id),
                header(RecordHeaders.SEGMENT_INDEX, String.valueOf(index)),
                header(RecordHeaders.SEGMENT_COUNT, String.valueOf(count)),
                header(RecordHeaders.SEGMENT_LENGTH, String.valueOf(length)));
    }

    private static Header header(String name, String value) {
        return new RecordHeader(name, value.getBytes(StandardCharsets.UTF_8));
    }
}
