package io.tensorfeed.cli.media;

import static org.bytedeco.ffmpeg.global.avformat.avio_alloc_context;
import static org.bytedeco.ffmpeg.global.avformat.avio_context_free;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EIO;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.av_free;
import static org.bytedeco.ffmpeg.global.avutil.av_malloc;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.Read_packet_Pointer_BytePointer_int;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;

/** Lets FFmpeg read from a Java stream. */
final class PipeAdapter implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final Map<Long, PipeAdapter> BY_HANDLE = new ConcurrentHashMap<>();

    /** One for all pipes, since JavaCPP has room for only ten callbacks of a type. */
    private static final Read_packet_Pointer_BytePointer_int READ = new Read_packet_Pointer_BytePointer_int() {
        @Override
        public int call(Pointer handle, BytePointer into, int most) {
            return Objects.requireNonNull(BY_HANDLE.get(handle.address())).read(into, most);
        }
    };

    final AVIOContext context;
    private final InputStream in;
    private final Pointer handle = new BytePointer(1);
    private final byte[] buffer = new byte[BUFFER_BYTES];

    PipeAdapter(InputStream in) {
        this.in = in;
        context =
                avio_alloc_context(new BytePointer(av_malloc(BUFFER_BYTES)), BUFFER_BYTES, 0, handle, READ, null, null);
        BY_HANDLE.put(handle.address(), this);
    }

    private int read(BytePointer into, int most) {
        try {
            int count = in.read(buffer, 0, Math.min(most, buffer.length));
            if (count < 0) {
                return AVERROR_EOF;
            }
            into.put(buffer, 0, count);
            return count;
        } catch (IOException e) {
            return AVERROR_EIO();
        }
    }

    @Override
    public void close() throws IOException {
        BY_HANDLE.remove(handle.address());
        av_free(context.buffer());
        avio_context_free(context);
        handle.close();
        in.close();
    }
}
