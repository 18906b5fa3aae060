package io.tensorfeed.schemas;

import org.jspecify.annotations.Nullable;

/**
 * Finds the schema that a record in Confluent's framing was written with. A codec calls it on the thread that decodes.
 */
@FunctionalInterface
public interface WriterSchemas {
    /** For a reader with no registry, to which only single-object encoding is readable. */
    WriterSchemas NONE = id -> null;

    /**
     * Null where there is no registry to ask. A registry that does not answer shows as an unchecked exception.
     *
     * @throws UnreadableRecordException if the registry has no Avro schema of that id
     */
    @Nullable
    WriterSchema find(int id) throws UnreadableRecordException;
}
