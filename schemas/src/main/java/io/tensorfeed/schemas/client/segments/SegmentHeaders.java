package io.tensorfeed.schemas.client.segments;

import io.tensorfeed.schemas.RecordHeaders;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** What a segment claims about itself and its record. */
record SegmentHeaders(long index, long count, long length) {
    private static final String PREFIX = "tensorfeed.segment.";
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

    static boolean isSegment(ConsumerRecord<byte[], byte[]> record) {
        for (Header header : record.headers()) {
            if (header.key().startsWith(PREFIX)) {
                return true;
            }
        }
        return false;
    }

    /** A digest of the key and the id, which may be of any length. Saved state holds it, so it must never change. */
    static OptionalLong idOf(ConsumerRecord<byte[], byte[]> record) {
        Header id = record.headers().lastHeader(RecordHeaders.SEGMENT_ID);
        if (id == null || id.value() == null || id.value().length == 0) {
            return OptionalLong.empty();
        }
        try {
            byte[] key = record.key() == null ? new byte[0] : record.key();
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(key.length).array());
            digest.update(key);
            return OptionalLong.of(ByteBuffer.wrap(digest.digest(id.value())).getLong());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }

    static SegmentHeaders of(ConsumerRecord<byte[], byte[]> record) throws UnreadableRecordException {
        SegmentHeaders headers = new SegmentHeaders(
                number(record, RecordHeaders.SEGMENT_INDEX),
                number(record, RecordHeaders.SEGMENT_COUNT),
                number(record, RecordHeaders.SEGMENT_LENGTH));
        if (headers.index >= headers.count) {
            throw malformed("has the index " + headers.index + " of " + headers.count + "; count indexes from 0");
        }
        if (record.value() == null) {
            throw malformed("has a null value");
        }
        return headers;
    }

    static UnreadableRecordException malformed(String why) {
        return new UnreadableRecordException("a segment of the record " + why);
    }

    private static long number(ConsumerRecord<byte[], byte[]> record, String name) throws UnreadableRecordException {
        Header header = record.headers().lastHeader(name);
        if (header == null || header.value() == null) {
            throw malformed("lacks the header " + name);
        }
        String text = new String(header.value(), StandardCharsets.UTF_8).strip();
        if (!NUMBER.matcher(text).matches()) {
            throw malformed("has " + Text.quote(text) + " in the header " + name + "; write decimal digits, as text");
        }
        return Long.parseLong(text);
    }
}
