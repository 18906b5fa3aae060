package io.tensorfeed.video.libav;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.video.DecoderFailure;
import io.tensorfeed.video.VideoDecoder;
import io.tensorfeed.video.VideoDecoderKind;
import io.tensorfeed.video.VideoDevice;
import io.tensorfeed.video.bitstream.StreamFormat;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes libavcodec's decoders. It names none of FFmpeg's classes, and loads nothing until a video frame comes. */
public final class LibavDecoders implements VideoDecoder.Factory {
    private static final Logger LOG = LoggerFactory.getLogger(LibavDecoders.class);

    /** The one attempt to load the library, made when this class is first used. */
    private static final class Loading {
        static final @Nullable String FAILURE = load();

        private static @Nullable String load() {
            try {
                Libav.load();
                return null;
            } catch (LinkageError e) {
                LOG.warn("FFmpeg cannot be loaded, so video frames are rejected", e);
                return explain(e);
            }
        }
    }

    private final @Nullable VideoDevice device;
    private @Nullable CudaDeviceContext context;

    /** Without a device, all decoding is in software. */
    public LibavDecoders(@Nullable VideoDevice device) {
        this.device = device;
    }

    @Override
    public void requireUsable() throws RejectedFrameException {
        if (Loading.FAILURE != null) {
            throw new RejectedFrameException(FindingCode.DECODER_UNAVAILABLE, Loading.FAILURE);
        }
    }

    @Override
    public OptionalInt gpu() {
        return device == null ? OptionalInt.empty() : OptionalInt.of(device.gpu());
    }

    @Override
    public VideoDecoder open(StreamFormat format, VideoDecoderKind kind) throws DecoderFailure {
        if (Loading.FAILURE != null) {
            throw new DecoderFailure(Loading.FAILURE);
        }
        return LibavDecoder.open(format, kind == VideoDecoderKind.NVDEC ? context() : null);
    }

    @Override
    public synchronized void close() {
        if (context != null) {
            context.close();
            context = null;
        }
    }

    private synchronized CudaDeviceContext context() throws DecoderFailure {
        if (context == null) {
            context = new CudaDeviceContext(Objects.requireNonNull(device));
        }
        return context;
    }

    private static String explain(LinkageError error) {
        Throwable cause = error;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return "FFmpeg cannot be loaded (" + cause + "); video needs the org.bytedeco:ffmpeg jars in Flink's lib/, on"
                + " Linux x86-64 with glibc 2.35 or later and libudev.so.1";
    }
}
