package io.tensorfeed.convert;

import io.tensorfeed.schemas.Internal;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * What a converter gets from the program that runs it.
 *
 * @param wake runs, on any thread, when the converter should be polled; null for a program that polls unasked
 * @param archive null where records cannot be read again
 */
@Internal
public record ConverterHost(
        Publisher publisher,
        @Nullable Runnable wake,
        @Nullable RecordArchive archive,
        InstantSource clock) {
    public static ConverterHost of(Publisher publisher) {
        return new ConverterHost(publisher, null, null, InstantSource.system());
    }
}
