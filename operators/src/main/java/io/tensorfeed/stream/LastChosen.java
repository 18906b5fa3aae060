package io.tensorfeed.stream;

import io.tensorfeed.schemas.ByteSlice;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The last picture of a stream that one of a recipe's choosers let through.
 *
 * @param time for {@code fps} the number of its interval, and for {@code motion} its capture time in microseconds
 * @param thumbnail for {@code motion}, its luma at low resolution
 */
public record LastChosen(
        long generation, @Nullable Long time, @Nullable ByteSlice thumbnail) {
    void save(DataOutputStream out) throws IOException {
        out.writeLong(generation);
        out.writeBoolean(time != null);
        if (time != null) {
            out.writeLong(time);
        }
        SavedStreams.writeOptional(thumbnail, out);
    }

    static LastChosen restore(DataInputStream in) throws IOException {
        return new LastChosen(in.readLong(), in.readBoolean() ? in.readLong() : null, SavedStreams.readOptional(in));
    }
}
