package io.tensorfeed.video.libav;

import static org.bytedeco.ffmpeg.global.avutil.AV_HWDEVICE_TYPE_CUDA;
import static org.bytedeco.ffmpeg.global.avutil.av_buffer_ref;
import static org.bytedeco.ffmpeg.global.avutil.av_buffer_unref;
import static org.bytedeco.ffmpeg.global.avutil.av_hwdevice_ctx_create;

import io.tensorfeed.video.DecoderFailure;
import io.tensorfeed.video.VideoDevice;
import org.bytedeco.ffmpeg.avutil.AVBufferRef;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVHWDeviceContext;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;

/** FFmpeg's handle on a CUDA context that another owns. FFmpeg pushes and pops that context around each of its calls. */
final class CudaDeviceContext implements AutoCloseable {
    /** {@code AV_CUDA_USE_CURRENT_CONTEXT}, which the binding lacks. */
    private static final int USE_CURRENT_CONTEXT = 2;

    /** {@code AVCUDADeviceContext} starts with two pointers: the context and the stream. */
    private static final int STREAM_FIELD = 1;

    private final AVBufferRef reference = new AVBufferRef((Pointer) null);

    CudaDeviceContext(VideoDevice device) throws DecoderFailure {
        device.makeCurrent();
        int result = av_hwdevice_ctx_create(
                reference, AV_HWDEVICE_TYPE_CUDA, (String) null, (AVDictionary) null, USE_CURRENT_CONTEXT);
        if (result < 0) {
            throw new DecoderFailure("FFmpeg cannot use the CUDA context (" + Libav.describe(result) + ")");
        }
        new LongPointer(new AVHWDeviceContext(reference.data()).hwctx()).put(STREAM_FIELD, device.stream());
    }

    /** A reference for a decoder, which frees it. */
    AVBufferRef share() {
        return av_buffer_ref(reference);
    }

    @Override
    public void close() {
        av_buffer_unref(reference);
    }
}
