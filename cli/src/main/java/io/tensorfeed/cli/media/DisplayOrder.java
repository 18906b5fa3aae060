package io.tensorfeed.cli.media;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_INPUT_BUFFER_PADDING_SIZE;
import static org.bytedeco.ffmpeg.global.avcodec.av_parser_close;
import static org.bytedeco.ffmpeg.global.avcodec.av_parser_init;
import static org.bytedeco.ffmpeg.global.avcodec.av_parser_parse2;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_alloc_context3;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_free_context;

import io.tensorfeed.cli.picture.Timing;
import java.util.Arrays;
import org.bytedeco.ffmpeg.avcodec.AVCodecContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParserContext;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.PointerPointer;

/** Gives times to the pictures of a file that has none, such as bare H.264 or AVI, from their picture order counts. */
final class DisplayOrder implements AutoCloseable {
    private final AVCodecParserContext parser;
    private final AVCodecContext codec = avcodec_alloc_context3(null);

    /** H.264's encoders count fields, and HEVC's frames. */
    private final int countsPerFrame;

    private long decoded;
    private long origin;
    private long latest;

    /** The latest time from before the count began again. */
    private long earlier = Long.MIN_VALUE;

    DisplayOrder(int codecId) {
        parser = av_parser_init(codecId).flags(AVCodecParserContext.PARSER_FLAG_COMPLETE_FRAMES);
        codec.codec_id(codecId);
        countsPerFrame = codecId == AV_CODEC_ID_H264 ? 2 : 1;
    }

    Timing timing(InBandSets.Unit unit, Demuxer demuxer) {
        long interval = demuxer.intervalMicros();
        long due = decoded++ * interval;
        long sinceOrigin = count(unit.data()) * interval / countsPerFrame;
        if (due == 0 || !unit.mayPrecede()) {
            boolean continues = due > 0 && !unit.restartsOrder() && origin + sinceOrigin > Math.max(latest, due);
            origin = continues ? origin : (due == 0 ? 0 : Math.max(due, latest + interval)) - sinceOrigin;
            earlier = continues || due == 0 ? Long.MIN_VALUE : latest;
        }
        long shown = origin + sinceOrigin;
        if (sinceOrigin < 0 && origin > earlier && earlier != Long.MIN_VALUE) {
            // Nothing announced the pictures that lead an IDR picture, so they share the interval before it.
            shown = earlier + (origin - earlier) * interval / (interval - sinceOrigin);
        }
        latest = Math.max(latest, shown);
        return demuxer.timing(shown, shown - due, unit.mayPrecede());
    }

    private int count(byte[] unit) {
        try (BytePointer padded = new BytePointer(Arrays.copyOf(unit, unit.length + AV_INPUT_BUFFER_PADDING_SIZE));
                PointerPointer<BytePointer> out = new PointerPointer<>(1);
                IntPointer outLength = new IntPointer(1)) {
            av_parser_parse2(parser, codec, out, outLength, padded, unit.length, 0, 0, 0);
        }
        return parser.output_picture_number();
    }

    @Override
    public void close() {
        av_parser_close(parser);
        avcodec_free_context(codec);
    }
}
