package io.tensorfeed.cli.picture;

import io.tensorfeed.settings.Limits;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Tightly packed frames of one layout, with nothing between them. */
public final class RawReader implements PictureReader {
    /** The JDK reads into an array through a native buffer as large as the request. */
    private static final int READ_BYTES = 1 << 20;

    private final InputStream in;
    private final PictureLayout layout;
    private final int bytes;

    public RawReader(InputStream in, PictureLayout layout, Limits limits) throws IOException {
        this.in = in;
        this.layout = layout;
        this.bytes = layout.rawBytes(limits);
    }

    @Override
    public @Nullable Picture next() throws IOException {
        byte[] data = new byte[bytes];
        for (int at = 0; at < bytes; ) {
            int count = in.read(data, at, Math.min(READ_BYTES, bytes - at));
            if (count < 0 && at == 0) {
                return null;
            } else if (count < 0) {
                throw new EOFException("it ended " + at + " bytes into a frame, and " + layout + " has " + bytes);
            }
            at += count;
        }
        return new Picture(layout, data);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
