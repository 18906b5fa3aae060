package io.tensorfeed.cli.media;

import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_best_pix_fmt_of_list;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_JPEG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_MPEG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_BT2020_CL;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_BT2020_NCL;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_BT470BG;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_BT709;
import static org.bytedeco.ffmpeg.global.avutil.AVCOL_SPC_SMPTE170M;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_NONE;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_copy_props;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_unref;
import static org.bytedeco.ffmpeg.global.avutil.av_get_pix_fmt;
import static org.bytedeco.ffmpeg.global.avutil.av_get_pix_fmt_name;
import static org.bytedeco.ffmpeg.global.avutil.av_image_copy_to_buffer;
import static org.bytedeco.ffmpeg.global.swscale.sws_alloc_context;
import static org.bytedeco.ffmpeg.global.swscale.sws_free_context;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale_frame;

import io.tensorfeed.cli.picture.Orientation;
import io.tensorfeed.cli.picture.Picture;
import io.tensorfeed.cli.picture.PictureLayout;
import io.tensorfeed.cli.picture.Timing;
import io.tensorfeed.settings.Limits;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;

/** Copies a decoded frame's planes into one array. It converts only a frame whose format the job does not read. */
final class FramePacker implements AutoCloseable {
    /** The formats that the job reads, as FFmpeg names them. */
    private static final List<String> FORMATS = List.of(("yuv420p yuvj420p yuv422p yuvj422p yuv444p yuvj444p nv12 nv21"
                    + " nv16 yuyv422 uyvy422 yuv420p10le p010le gray gray10le gray12le gray16le rgb24 bgr24 rgba bgra"
                    + " rgb0 bgr0")
            .split(" "));

    private final Limits limits;
    private final SwsContext scaler = sws_alloc_context();
    private final AVFrame converted = av_frame_alloc();

    FramePacker(Limits limits) {
        this.limits = limits;
    }

    Picture pack(AVFrame decoded, Orientation orientation, Timing timing) throws IOException {
        AVFrame frame = FORMATS.contains(formatOf(decoded)) ? decoded : convert(decoded);
        String format = formatOf(frame);
        String range = format.startsWith("yuvj") || frame.color_range() == AVCOL_RANGE_JPEG
                ? "full"
                : frame.color_range() == AVCOL_RANGE_MPEG ? "limited" : null;
        PictureLayout layout = PictureLayout.raw(format.replace("yuvj", "yuv"), frame.width(), frame.height())
                .withColor(matrix(frame.colorspace()), range);
        int length = layout.rawBytes(limits);
        try (BytePointer packed = new BytePointer(length)) {
            LibavCalls.check(
                    av_image_copy_to_buffer(
                            packed,
                            length,
                            frame.data(),
                            frame.linesize(),
                            frame.format(),
                            frame.width(),
                            frame.height(),
                            1),
                    "cannot copy " + layout);
            return new Picture(layout, orientation, timing, LibavCalls.bytes(packed, length));
        }
    }

    private AVFrame convert(AVFrame decoded) throws IOException {
        int[] choices = IntStream.concat(
                        FORMATS.stream().mapToInt(name -> av_get_pix_fmt(name)), IntStream.of(AV_PIX_FMT_NONE))
                .toArray();
        av_frame_unref(converted);
        av_frame_copy_props(converted, decoded);
        converted
                .format(avcodec_find_best_pix_fmt_of_list(choices, decoded.format(), 0, null))
                .width(decoded.width())
                .height(decoded.height());
        LibavCalls.check(sws_scale_frame(scaler, converted, decoded), "cannot convert " + formatOf(decoded));
        return converted;
    }

    private static String formatOf(AVFrame frame) {
        return av_get_pix_fmt_name(frame.format()).getString();
    }

    private static @Nullable String matrix(int colorSpace) {
        return switch (colorSpace) {
            case AVCOL_SPC_BT709 -> "bt709";
            case AVCOL_SPC_BT470BG, AVCOL_SPC_SMPTE170M -> "bt601";
            case AVCOL_SPC_BT2020_NCL, AVCOL_SPC_BT2020_CL -> "bt2020";
            default -> null;
        };
    }

    @Override
    public void close() {
        sws_free_context(scaler);
        av_frame_free(converted);
    }
}
