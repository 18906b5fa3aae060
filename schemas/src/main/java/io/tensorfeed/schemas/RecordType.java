package io.tensorfeed.schemas;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The records' schemas, and the single-object header that tells them apart. A schema that an earlier release
 * wrote is the resource {@code released/NAME-FINGERPRINT.avsc}, with the header's last eight bytes in lower-case hex.
 */
@Internal
@SuppressWarnings("ImmutableEnumChecker") // Nobody changes a parsed schema.
public enum RecordType {
    // A frame's caps are far above any limit that can be configured. A frame past such a limit therefore still
    // decodes, and its rejection can name its stream. The other caps allow for all that such a frame can give.
    FRAME("Frame", 1 << 17, 16 << 20),
    TENSOR("Tensor", 1 << 20, Integer.MAX_VALUE),
    FRAME_EVENT("FrameEvent", 1 << 20, Integer.MAX_VALUE),
    PREDICTION("Prediction", 1 << 20, Integer.MAX_VALUE);

    static final int HEADER_BYTES = 10;
    private static final short MARKER = 0x01C3;

    /** Of all of a record's arrays and maps together. An item of a few bytes takes dozens on the heap. */
    final int maxItems;

    /** Of all of a record's strings together. */
    final int maxTextBytes;

    private final WriterSchema current;

    /** Holds no unknown fingerprints, since records could bring any number of those. */
    private final Map<Long, WriterSchema> released = new ConcurrentHashMap<>();

    RecordType(String name, int maxItems, int maxTextBytes) {
        this.maxItems = maxItems;
        this.maxTextBytes = maxTextBytes;
        current = Objects.requireNonNull(load(name), name + ".avsc is missing from the jar");
    }

    private static @Nullable WriterSchema load(String name) {
        try (InputStream text = RecordType.class.getResourceAsStream(name + ".avsc")) {
            return text == null ? null : new WriterSchema(new Schema.Parser().parse(text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The schema of this or an earlier release that has the fingerprint, if there is one. */
    @Nullable
    WriterSchema released(long fingerprint) {
        return isCurrent(fingerprint)
                ? current
                : released.computeIfAbsent(
                        fingerprint,
                        key -> load("released/%s-%016x".formatted(schema().getName(), Long.reverseBytes(key))));
    }

    Schema schema() {
        return current.schema;
    }

    /** The single-object header that this release writes. */
    public byte[] header() {
        return ByteBuffer.allocate(HEADER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putShort(MARKER)
                .putLong(current.fingerprint)
                .array();
    }

    /** The schema that the single-object header of {@code bytes} names. A failure says what they seem to be. */
    public WriterSchema writerOf(byte[] bytes) throws UnreadableRecordException {
        if (bytes.length == 0) {
            throw unreadable("its value is empty");
        }
        if (!startsWith(bytes, 0xC3) || (bytes.length > 1 && bytes[1] != 1)) {
            throw unreadable(guess(bytes) + "; send Avro single-object encoding, which starts with C3 01");
        }
        if (bytes.length < HEADER_BYTES) {
            throw unreadable("it is truncated, with " + bytes.length + " of the header's " + HEADER_BYTES + " bytes");
        }
        long found = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong(2);
        WriterSchema writer = released(found);
        if (writer != null) {
            return writer;
        }
        requireNoOtherType(found);
        throw unreadable("it has the unknown schema fingerprint " + hex(bytes, 2, HEADER_BYTES) + ", not "
                + hex(header(), 2, HEADER_BYTES) + "; write with " + schema().getName()
                + ".avsc unchanged, or upgrade this reader if the writer is newer");
    }

    boolean isCurrent(long fingerprint) {
        return fingerprint == current.fingerprint;
    }

    void requireNoOtherType(long found) throws UnreadableRecordException {
        for (RecordType other : values()) {
            if (other != this && other.isCurrent(found)) {
                throw unreadable("it is a " + other.schema().getName() + "; check the topic's name at both ends");
            }
        }
    }

    UnreadableRecordException unreadable(String why) {
        return new UnreadableRecordException(
                FindingCode.UNREADABLE_RECORD, "the record is not a readable " + schema().getName() + ": " + why);
    }

    UnreadableRecordException tooLarge(String what) {
        return new UnreadableRecordException(
                FindingCode.TOO_LARGE, "the " + schema().getName() + " is too large to decode: " + what);
    }

    private static String guess(byte[] bytes) {
        if (startsWith(bytes, 0xFF, 0xD8, 0xFF)) {
            return "it is a bare JPEG, which belongs in the data field of a Frame";
        }
        if (startsWith(bytes, 0x89, 'P', 'N', 'G')) {
            return "it is a bare PNG, which belongs in the data field of a Frame";
        }
        if (startsWith(bytes, 'O', 'b', 'j', 1)) {
            return "it is an Avro container file";
        }
        String start = "it starts with " + hex(bytes, 0, Math.min(bytes.length, 5));
        if (bytes[0] == 0 && bytes.length > 5) {
            return start + ", like Confluent's framing, which is read only with a schema registry configured";
        }
        if (bytes[0] == 1 && bytes.length > 17) {
            return start + ", like Confluent's framing with a schema's GUID, of which only the kind with an id is read";
        }
        return looksLikeJson(bytes) ? start + ", like JSON" : start;
    }

    private static boolean looksLikeJson(byte[] bytes) {
        int afterBom = startsWith(bytes, 0xEF, 0xBB, 0xBF) ? 3 : 0;
        for (int i = afterBom; i < Math.min(bytes.length, 64); i++) {
            if (!Character.isWhitespace(bytes[i])) {
                return bytes[i] == '{' || bytes[i] == '[';
            }
        }
        return false;
    }

    private static boolean startsWith(byte[] bytes, int... prefix) {
        for (int i = 0; i < prefix.length; i++) {
            if (i == bytes.length || bytes[i] != (byte) prefix[i]) {
                return false;
            }
        }
        return true;
    }

    private static String hex(byte[] bytes, int from, int to) {
        return HexFormat.ofDelimiter(" ").withUpperCase().formatHex(bytes, from, to);
    }
}
