package io.tensorfeed.video.libav;

import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_CUDA;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_hwframe_get_buffer;
import static org.bytedeco.ffmpeg.global.avutil.av_hwframe_transfer_data;
import static org.bytedeco.ffmpeg.global.avutil.av_pix_fmt_count_planes;
import static org.bytedeco.ffmpeg.global.avutil.av_pix_fmt_desc_get;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.video.DecodedPlanes;
import io.tensorfeed.video.VideoDecoderKind;
import io.tensorfeed.video.bitstream.StreamFormat;
import io.tensorfeed.video.bitstream.StreamFormat.Chroma;
import java.nio.ByteBuffer;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.avutil.AVHWFramesContext;
import org.bytedeco.ffmpeg.avutil.AVPixFmtDescriptor;

/** Owns an {@code AVFrame}, which holds its own references to all that it needs. */
final class LibavPlanes implements DecodedPlanes {
    private final AVFrame frame;
    private final boolean onDevice;

    LibavPlanes(AVFrame frame) {
        this.frame = frame;
        this.onDevice = frame.format() == AV_PIX_FMT_CUDA;
    }

    /** Whether the planes are as the parameter sets promise, so that reading by those stays inside them. */
    boolean fit(StreamFormat format) {
        int layout = onDevice ? new AVHWFramesContext(frame.hw_frames_ctx().data()).sw_format() : frame.format();
        AVPixFmtDescriptor samples = av_pix_fmt_desc_get(layout);
        if (samples == null || frame.width() != format.codedWidth() || frame.height() != format.codedHeight()) {
            return false;
        }
        // NVDEC's deep samples lie in the high bits of 16, whatever depth their layout is said to have.
        int depth = samples.comp(0).depth();
        boolean deepEnough = onDevice ? (depth > 8) == (format.bits() > 8) : depth == format.bits();
        Chroma chroma = format.chroma();
        return deepEnough
                && (chroma == Chroma.NONE
                        || (av_pix_fmt_count_planes(layout) == (onDevice ? 2 : 3)
                                && samples.log2_chroma_w() == chroma.shiftX()
                                && samples.log2_chroma_h() == chroma.shiftY()));
    }

    /**
     * Has the decoder's pool on the device take the memory for so many further pictures now, as far as there is room. It
     * would otherwise take that in later backlogs, when the GPU may be full.
     */
    void reserveMore(int pictures) {
        AVFrame spare = onDevice && pictures > 0 ? av_frame_alloc() : null;
        if (spare != null) {
            if (av_hwframe_get_buffer(frame.hw_frames_ctx(), spare, 0) >= 0) {
                reserveMore(pictures - 1);
            }
            av_frame_free(spare);
        }
    }

    @Override
    public VideoDecoderKind decoder() {
        return onDevice ? VideoDecoderKind.NVDEC : VideoDecoderKind.SOFTWARE;
    }

    @Override
    public long address(int plane) {
        return frame.data(plane).address();
    }

    @Override
    public int pitch(int plane) {
        return frame.linesize(plane);
    }

    @Override
    public ByteBuffer bytes(int plane, int length) {
        if (onDevice) {
            throw new IllegalStateException("the planes are on the device");
        }
        return frame.data(plane).capacity(length).asByteBuffer();
    }

    @Override
    public DecodedPlanes download() throws RejectedFrameException {
        AVFrame onHost = av_frame_alloc();
        int result = av_hwframe_transfer_data(onHost, frame, 0);
        if (result < 0) {
            av_frame_free(onHost);
            throw new RejectedFrameException(
                    FindingCode.DECODER_UNAVAILABLE,
                    "the picture cannot be copied from the GPU (" + Libav.describe(result) + ")");
        }
        return new LibavPlanes(onHost);
    }

    @Override
    public void close() {
        av_frame_free(frame);
    }
}
