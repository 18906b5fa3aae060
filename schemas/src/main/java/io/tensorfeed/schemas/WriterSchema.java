package io.tensorfeed.schemas;

import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/** A schema from a registry. Keep it for all of its records, since making one takes its fingerprint. */
public final class WriterSchema {
    final Schema schema;
    final long fingerprint;

    public WriterSchema(Schema schema) {
        this.schema = schema;
        this.fingerprint = SchemaNormalization.parsingFingerprint64(schema);
    }
}
