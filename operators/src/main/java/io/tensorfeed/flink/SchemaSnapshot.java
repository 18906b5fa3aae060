package io.tensorfeed.flink;

import io.tensorfeed.schemas.RecordType;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * Saves the fingerprints of a serializer's schemas, so that a release that lacks one fails when it restores, and not at
 * some later read. State needs no migration, because each value has its own fingerprint and is resolved when read.
 * Savepoints name the subclasses, so those must keep their names.
 */
abstract class SchemaSnapshot<T> extends SimpleTypeSerializerSnapshot<T> {
    /** Earlier versions are the superclass's, and hold no fingerprints. */
    private static final int VERSION = 4;

    private final List<RecordType> types;

    SchemaSnapshot(ValueSerializer<T> serializer, RecordType... types) {
        super(() -> serializer);
        this.types = List.of(types);
    }

    @Override
    public int getCurrentVersion() {
        return VERSION;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
        for (RecordType type : types) {
            ValueSerializer.writeBytes(type.header(), out);
        }
    }

    @Override
    public void readSnapshot(int version, DataInputView in, ClassLoader loader) throws IOException {
        if (version != VERSION) {
            super.readSnapshot(version, in, loader);
            return;
        }
        try {
            for (RecordType type : types) {
                type.writerOf(ValueSerializer.readBytes(in));
            }
        } catch (UnreadableRecordException e) {
            throw new IOException(
                    "the state has a schema that this release lacks; restore with the Tensorfeed release that wrote it, or a later one",
                    e);
        }
    }
}
