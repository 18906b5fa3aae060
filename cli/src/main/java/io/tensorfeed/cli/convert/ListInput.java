package io.tensorfeed.cli.convert;

import io.tensorfeed.cli.framelist.FrameList;
import io.tensorfeed.convert.FrameInput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A frame list, whose inputs are numbered by their lines. */
record ListInput(FrameList list) implements InputFile {
    @Override
    public @Nullable FrameInput next() throws IOException {
        return list.next();
    }

    @Override
    public long position() {
        return list.line();
    }

    @Override
    public void close() throws IOException {
        list.close();
    }
}
