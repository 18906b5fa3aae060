package io.tensorfeed.cli.picture;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One pass over a file, or one connection to a camera. Another thread may close it. */
public interface PictureReader extends Closeable {
    /**
     * The next picture, in an array of its own, or null at the end.
     *
     * @throws BadPictureException if only this picture is lost, and the source can go on
     */
    @Nullable
    Picture next() throws IOException;

    /** Makes a read that is waiting for the network fail. Unlike {@link #close}, it never waits. */
    default void interrupt() {}
}
