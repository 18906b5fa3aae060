package io.tensorfeed.cli.convert;

import io.tensorfeed.convert.FrameInput;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What {@code convert} reads: a frame list or a video. */
interface InputFile extends Closeable {
    /** Null at the end. */
    @Nullable
    FrameInput next() throws IOException;

    /** The number of the input that was read last, from 1. */
    long position();
}
