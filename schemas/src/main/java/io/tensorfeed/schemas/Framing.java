package io.tensorfeed.schemas;

import java.nio.ByteBuffer;

/** What stands before a record's body, and names its schema. Immutable. */
public final class Framing {
    /** Avro's own: {@code C3 01} and the schema's fingerprint. */
    public static final Framing SINGLE_OBJECT = new Framing(-1);

    static final int CONFLUENT_BYTES = 5;

    private final int schemaId;

    private Framing(int schemaId) {
        this.schemaId = schemaId;
    }

    /**
     * Confluent's: a zero, and the id that a registry has for the codec's own schema.
     *
     * @throws IllegalArgumentException if the id is negative
     */
    public static Framing confluent(int schemaId) {
        if (schemaId < 0) {
            throw new IllegalArgumentException("a schema id is not negative, but this is " + schemaId);
        }
        return new Framing(schemaId);
    }

    byte[] header(RecordType type) {
        return schemaId < 0
                ? type.header()
                : ByteBuffer.allocate(CONFLUENT_BYTES).putInt(1, schemaId).array();
    }
}
