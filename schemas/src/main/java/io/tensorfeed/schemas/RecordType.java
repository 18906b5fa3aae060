package io.tensorfeed.schemas;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/** The three schemas, and the single-object header that tells their records apart. */
@SuppressWarnings("ImmutableEnumChecker") // Nobody changes a parsed schema.
enum RecordType {
    // A frame's caps are far above the highest limits that can be configured, so that a frame merely past those still
    // decodes, and is rejected under its own name. The outputs' caps hold whatever such a frame can give.
    FRAME("Frame", 1 << 17, 16 << 20),
    TENSOR("Tensor", 1 << 20, Integer.MAX_VALUE),
    FRAME_EVENT("FrameEvent", 1 << 20, Integer.MAX_VALUE);

    static final int HEADER_BYTES = 10;
    private static final short MARKER = 0x01C3;

    /** Of all of a record's arrays and maps together. An item of a few bytes takes dozens on the heap. */
    final int maxItems;

    /** Of all of a record's strings together. */
    final int maxTextBytes;

    private final Schema schema;
    private final long fingerprint;

    RecordType(String name, int maxItems, int maxTextBytes) {
        this.maxItems = maxItems;
        this.maxTextBytes = maxTextBytes;
        try (InputStream text = RecordType.class.getResourceAsStream(name + ".avsc")) {
            schema = new Schema.Parser().parse(Objects.requireNonNull(text, name + ".avsc is missing from the jar"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        fingerprint = SchemaNormalization.parsingFingerprint64(schema);
    }

    Schema schema() {
        return schema;
    }

    byte[] header() {
        return ByteBuffer.allocate(HEADER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putShort(MARKER)
                .putLong(fingerprint)
                .array();
    }

    /** Returns {@code bytes} if they begin with this type's header, and otherwise says what they seem to be. */
    byte[] requireHeader(byte @Nullable [] bytes) throws UnreadableRecordException {
        if (bytes == null) {
            throw unreadable("its value is null");
        }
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
        if (found == fingerprint) {
            return bytes;
        }
        requireNoOtherType(found);
        throw unreadable("it has the unknown schema fingerprint " + hex(bytes, 2, HEADER_BYTES) + ", not "
                + hex(header(), 2, HEADER_BYTES) + "; write with " + schema.getName()
                + ".avsc unchanged, or upgrade this reader if the writer is newer");
    }

    boolean hasFingerprint(long found) {
        return found == fingerprint;
    }

    void requireNoOtherType(long found) throws UnreadableRecordException {
        for (RecordType other : values()) {
            if (other != this && found == other.fingerprint) {
                throw unreadable("it is a " + other.schema.getName() + "; check the topic's name at both ends");
            }
        }
    }

    UnreadableRecordException unreadable(String why) {
        return new UnreadableRecordException(
                FindingCode.UNREADABLE_RECORD, "the record is not a readable " + schema.getName() + ": " + why);
    }

    UnreadableRecordException tooLarge(String what) {
        return new UnreadableRecordException(
                FindingCode.TOO_LARGE, "the " + schema.getName() + " is too large to decode: " + what);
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
