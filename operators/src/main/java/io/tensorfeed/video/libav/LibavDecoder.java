package io.tensorfeed.video.libav;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_EXPORT_DATA_FILM_GRAIN;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_FLAG2_SHOW_ALL;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_FLAG_COPY_OPAQUE;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_FLAG_OUTPUT_CORRUPT;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.AV_EF_EXPLODE;
import static org.bytedeco.ffmpeg.global.avcodec.av_new_packet;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_flush_buffers;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_frame;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_packet;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_ENOMEM;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EXTERNAL;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_UNKNOWN;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_CUDA;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_NONE;
import static org.bytedeco.ffmpeg.global.avutil.av_buffer_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_buffer_get_ref_count;
import static org.bytedeco.ffmpeg.global.avutil.av_buffer_ref;
import static org.bytedeco.ffmpeg.global.avutil.av_buffer_unref;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.video.DecoderFailure;
import io.tensorfeed.video.VideoDecoder;
import io.tensorfeed.video.bitstream.H264Primer;
import io.tensorfeed.video.bitstream.StreamFormat;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avutil.AVBufferRef;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;

/**
 * One of libavcodec's decoders, on the calling thread.
 *
 * <p>Given a device, libavcodec chooses NVDEC at the first slice, and silently takes software if NVDEC cannot be set up.
 * That is reported here as a failure, so that the stream gets a decoder which is counted as what it is.
 */
final class LibavDecoder implements VideoDecoder {
    /** More than a decoder can have pictures to give, so that one which only ever fails is not asked for ever. */
    private static final int MOST_ERRORS = 64;

    /** libavcodec rounds a picture's sides up before it compares their product with its limit. */
    private static final int SIDE_SLACK = 128;

    /** The index of a picture that is none of the caller's. */
    private static final long NO_PACKET = -1;

    private final StreamFormat format;
    private final boolean onDevice;
    private final AVCodecContext context;
    private final AVPacket packet = av_packet_alloc();

    /**
     * A buffer for each packet whose picture has not come out. The picture has a reference to it, so where only ours is
     * left the decoder has thrown the picture away.
     */
    private final Map<Long, AVBufferRef> tags = new HashMap<>();

    private boolean fresh = true;
    private boolean reserved;

    private LibavDecoder(StreamFormat format, boolean onDevice, AVCodecContext context) {
        this.format = format;
        this.onDevice = onDevice;
        this.context = context;
    }

    static VideoDecoder open(StreamFormat format, @Nullable CudaDeviceContext device) throws DecoderFailure {
        boolean hevc = format.codec() == VideoCodec.HEVC;
        AVCodec codec = avcodec_find_decoder(hevc ? AV_CODEC_ID_HEVC : AV_CODEC_ID_H264);
        AVCodecContext context = avcodec_alloc_context3(codec);
        if (context == null) {
            throw new DecoderFailure("there is no memory for a decoder");
        }
        context.thread_count(1);
        // Which pictures count is decided by the caller, who knows of losses.
        context.flags(context.flags() | AV_CODEC_FLAG_COPY_OPAQUE | AV_CODEC_FLAG_OUTPUT_CORRUPT);
        context.flags2(context.flags2() | AV_CODEC_FLAG2_SHOW_ALL);
        // libavcodec would not apply the top and left of a window to a picture on the device.
        context.apply_cropping(0);
        // Software would add film grain, and NVDEC would not.
        context.export_side_data(AV_CODEC_EXPORT_DATA_FILM_GRAIN);
        context.max_pixels((long) (format.codedWidth() + SIDE_SLACK) * (format.codedHeight() + SIDE_SLACK));
        // Without this HEVC hides its errors. With it, H.264 refuses good frames after a recovery point that it began
        // at.
        context.err_recognition(hevc ? AV_EF_EXPLODE : 0);
        if (device != null) {
            context.hw_device_ctx(device.share());
        }
        int result = avcodec_open2(context, codec, (AVDictionary) null);
        if (result < 0) {
            avcodec_free_context(context);
            throw new DecoderFailure("a decoder cannot be opened (" + Libav.describe(result) + ")");
        }
        return new LibavDecoder(format, device != null, context);
    }

    @Override
    public @Nullable String decode(long index, ByteSlice parameterSets, ByteSlice data, List<Output> outputs)
            throws DecoderFailure {
        boolean first = fresh;
        fresh = false;
        if (first) {
            // Where H.264 gives no hint, libavcodec would guess, and lose pictures until it had guessed right.
            context.has_b_frames(format.reordering());
            prime(parameterSets, data, outputs);
        }
        int sent = send(index, parameterSets, data);
        int received = receive(outputs);
        tags.values().removeIf(LibavDecoder::freeIfUnused);
        int error = sent < 0 ? sent : received;
        requireWorking(sent);
        requireWorking(received);
        if (first && onDevice && context.pix_fmt() != AV_PIX_FMT_CUDA && context.pix_fmt() != AV_PIX_FMT_NONE) {
            throw new DecoderFailure("NVDEC does not take " + format.bits() + "-bit " + format.codec() + " of "
                    + format.codedWidth() + "x" + format.codedHeight() + " in profile " + format.profile()
                    + ", or has no room for it, or the driver's video capability (libnvcuvid.so.1) is missing");
        }
        return error < 0 ? Libav.describe(error) : null;
    }

    @Override
    public void drain(List<Output> outputs) throws DecoderFailure {
        int sent = avcodec_send_packet(context, null);
        int received = receive(outputs);
        avcodec_flush_buffers(context);
        freeTags();
        fresh = true;
        requireWorking(sent);
        requireWorking(received);
    }

    @Override
    public boolean holds(long index) {
        return tags.containsKey(index);
    }

    @Override
    public boolean reportsDamageLate() {
        return format.codec() == VideoCodec.H264 && !onDevice;
    }

    @Override
    public void close() {
        avcodec_free_context(context);
        av_packet_free(packet);
        freeTags();
    }

    private void prime(ByteSlice parameterSets, ByteSlice first, List<Output> outputs) throws DecoderFailure {
        ByteSlice primer = format.codec() == VideoCodec.H264 ? H264Primer.before(parameterSets, first) : null;
        if (primer != null) {
            requireWorking(send(NO_PACKET, parameterSets, primer));
            requireWorking(receive(outputs));
        }
    }

    private int send(long index, ByteSlice parameterSets, ByteSlice data) {
        AVBufferRef tag = av_buffer_alloc(1);
        if (tag == null) {
            return AVERROR_ENOMEM();
        }
        tags.put(index, tag);
        int result = av_new_packet(packet, parameterSets.length() + data.length());
        if (result < 0) {
            return result;
        }
        BytePointer bytes = packet.data();
        bytes.put(parameterSets.array(), parameterSets.offset(), parameterSets.length());
        bytes.position(parameterSets.length()).put(data.array(), data.offset(), data.length());
        packet.pts(index);
        packet.opaque_ref(av_buffer_ref(tag));
        result = avcodec_send_packet(context, packet);
        av_packet_unref(packet);
        return result;
    }

    /** Takes all that is due, and returns the first error, or 0. */
    private int receive(List<Output> outputs) {
        int firstError = 0;
        for (int errors = 0; errors < MOST_ERRORS; ) {
            AVFrame frame = av_frame_alloc();
            int result = frame == null ? AVERROR_ENOMEM() : avcodec_receive_frame(context, frame);
            if (result >= 0) {
                outputs.add(output(frame));
                continue;
            }
            av_frame_free(frame);
            if (result == AVERROR_EAGAIN() || result == AVERROR_EOF) {
                break;
            }
            firstError = errors++ == 0 ? result : firstError;
        }
        return firstError;
    }

    private Output output(AVFrame frame) {
        AVBufferRef tag = tags.remove(frame.pts());
        if (tag != null) {
            av_buffer_unref(tag);
        }
        LibavPlanes planes = new LibavPlanes(frame);
        if (!reserved) {
            reserved = true;
            planes.reserveMore(MOST_OPEN_PICTURES - 1);
        }
        Condition condition = Condition.WHOLE;
        if (frame.decode_error_flags() != 0 || !planes.fit(format)) {
            condition = Condition.DAMAGED;
        } else if (format.codec() == VideoCodec.HEVC && (frame.flags() & AVFrame.AV_FRAME_FLAG_CORRUPT) != 0) {
            // In H.264 the flag is only libavcodec's guess at whether a recovery is complete.
            condition = Condition.REFERENCE_MISSING;
        }
        return new Output(frame.pts(), planes, condition);
    }

    /** FFmpeg gives CUDA's errors as external or unknown ones. */
    private void requireWorking(int result) throws DecoderFailure {
        if (result == AVERROR_ENOMEM() || (onDevice && (result == AVERROR_EXTERNAL || result == AVERROR_UNKNOWN))) {
            throw new DecoderFailure(
                    (onDevice ? "NVDEC" : "the software decoder") + " has failed (" + Libav.describe(result) + ")");
        }
    }

    private static boolean freeIfUnused(AVBufferRef tag) {
        boolean unused = av_buffer_get_ref_count(tag) == 1;
        if (unused) {
            av_buffer_unref(tag);
        }
        return unused;
    }

    private void freeTags() {
        tags.values().forEach(tag -> av_buffer_unref(tag));
        tags.clear();
    }
}
