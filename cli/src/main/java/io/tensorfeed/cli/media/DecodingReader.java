package io.tensorfeed.cli.media;

import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_find_decoder;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_name;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_open2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_to_context;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_receive_frame;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_send_packet;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EAGAIN;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;

import io.tensorfeed.cli.picture.BadPictureException;
import io.tensorfeed.cli.picture.Picture;
import io.tensorfeed.settings.Limits;
import java.io.IOException;
import java.util.Map;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.jspecify.annotations.Nullable;

/**
 * A source's decoded pictures, in the order in which they are shown, each at its own size. A damaged recording is read
 * as far as it goes, and ends with a {@link BadPictureException}.
 */
public final class DecodingReader extends DemuxingReader {
    private final Map<String, String> options;
    private final FramePacker packer;
    private final AVCodecContext decoder = avcodec_alloc_context3(null);
    private final AVFrame frame = av_frame_alloc();
    private @Nullable String damage;
    private boolean draining;
    private @Nullable Long lastShown;

    public DecodingReader(MediaInput input, Limits limits) {
        super(input);
        options = input.options;
        packer = new FramePacker(limits);
        decoder.max_pixels(Math.min(Integer.MAX_VALUE, 2L * limits.maxDataBytes()));
    }

    @Override
    void start(AVCodecParameters parameters) throws IOException {
        String failure =
                "cannot decode " + avcodec_get_name(parameters.codec_id()).getString();
        AVCodec codec = avcodec_find_decoder(parameters.codec_id());
        if (codec == null) {
            throw new IOException(failure);
        }
        LibavCalls.check(avcodec_parameters_to_context(decoder, parameters), failure);
        // Zero is a thread for each core. Each would delay a camera's pictures by one.
        decoder.thread_count(demuxer.isLive() ? 1 : 0);
        LibavCalls.check(LibavCalls.withOptions(options, given -> avcodec_open2(decoder, codec, given)), failure);
    }

    @Override
    @Nullable
    Picture read() throws IOException {
        for (int status = avcodec_receive_frame(decoder, frame);
                status != AVERROR_EOF;
                status = avcodec_receive_frame(decoder, frame)) {
            if (status >= 0) {
                note(frame.decode_error_flags() == 0 ? null : "a picture has errors");
                Long shown = demuxer.microsOrNull(frame.best_effort_timestamp());
                lastShown = shown != null
                        ? shown
                        : lastShown == null ? Demuxer.UNTIMED_START : lastShown + demuxer.intervalMicros();
                return packer.pack(frame, demuxer.orientation(), demuxer.timing(lastShown, 0, false));
            } else if (status != AVERROR_EAGAIN()) {
                note(LibavCalls.describe(status));
            } else if (draining) {
                break;
            } else {
                feed();
            }
        }
        String found = damage;
        damage = null;
        if (found != null) {
            throw new BadPictureException("it is damaged, so frames may be missing or spoilt: " + found);
        }
        return null;
    }

    private void feed() throws IOException {
        draining = !demuxer.read();
        note(demuxer.takeDamage());
        int status = avcodec_send_packet(decoder, draining ? null : demuxer.packet);
        note(status < 0 ? LibavCalls.describe(status) : null);
    }

    private void note(@Nullable String found) {
        damage = damage == null ? found : damage;
    }

    @Override
    void free() {
        avcodec_free_context(decoder);
        av_frame_free(frame);
        packer.close();
    }
}
