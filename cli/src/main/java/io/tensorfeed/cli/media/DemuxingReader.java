package io.tensorfeed.cli.media;

import io.tensorfeed.cli.picture.Picture;
import io.tensorfeed.cli.picture.PictureReader;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.jspecify.annotations.Nullable;

/** Connects at the first read, so that another thread can close it at any time, and frees nothing that is in use. */
abstract class DemuxingReader implements PictureReader {
    final Demuxer demuxer;
    private final AtomicBoolean closed = new AtomicBoolean();
    private boolean opened;

    DemuxingReader(MediaInput input) {
        demuxer = new Demuxer(input);
    }

    abstract void start(AVCodecParameters codec) throws IOException;

    abstract @Nullable Picture read() throws IOException;

    /** Frees what {@link #start} made, however far that got. */
    abstract void free();

    @Override
    public final synchronized @Nullable Picture next() throws IOException {
        if (closed.get()) {
            throw new IOException("it was closed");
        } else if (!opened) {
            opened = true;
            start(demuxer.open());
        }
        return read();
    }

    @Override
    public final void interrupt() {
        demuxer.interrupt();
    }

    @Override
    public final void close() throws IOException {
        if (closed.compareAndSet(false, true)) {
            demuxer.interrupt();
            synchronized (this) {
                free();
                demuxer.close();
            }
        }
    }
}
