package io.tensorfeed.schemas;

import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/**
 * A schema that records were written with. Thread-safe. Keep it for all of them: its fingerprint is slow to compute.
 */
public final class WriterSchema {
    final Schema schema;
    final long fingerprint;

    public WriterSchema(Schema schema) {
        this.schema = schema;
        this.fingerprint = SchemaNormalization.parsingFingerprint64(schema);
    }
}
