package io.tensorfeed.cli.media;

import static org.bytedeco.ffmpeg.global.avcodec.AVDISCARD_ALL;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_DATA_DISPLAYMATRIX;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_DATA_PRFT;
import static org.bytedeco.ffmpeg.global.avcodec.AV_PKT_FLAG_CORRUPT;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_get_side_data;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_side_data_get;
import static org.bytedeco.ffmpeg.global.avcodec.av_packet_unref;
import static org.bytedeco.ffmpeg.global.avformat.AVFMT_NOTIMESTAMPS;
import static org.bytedeco.ffmpeg.global.avformat.AVSEEK_FLAG_BACKWARD;
import static org.bytedeco.ffmpeg.global.avformat.AV_DISPOSITION_ATTACHED_PIC;
import static org.bytedeco.ffmpeg.global.avformat.av_find_input_format;
import static org.bytedeco.ffmpeg.global.avformat.av_guess_frame_rate;
import static org.bytedeco.ffmpeg.global.avformat.av_read_frame;
import static org.bytedeco.ffmpeg.global.avformat.av_seek_frame;
import static org.bytedeco.ffmpeg.global.avformat.avformat_alloc_context;
import static org.bytedeco.ffmpeg.global.avformat.avformat_close_input;
import static org.bytedeco.ffmpeg.global.avformat.avformat_find_stream_info;
import static org.bytedeco.ffmpeg.global.avformat.avformat_open_input;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AVMEDIA_TYPE_VIDEO;
import static org.bytedeco.ffmpeg.global.avutil.AV_NOPTS_VALUE;
import static org.bytedeco.ffmpeg.global.avutil.av_rescale;

import io.tensorfeed.cli.picture.Orientation;
import io.tensorfeed.cli.picture.Timing;
import io.tensorfeed.schemas.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avcodec.AVPacketSideData;
import org.bytedeco.ffmpeg.avcodec.AVProducerReferenceTime;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.avformat.AVInputFormat;
import org.bytedeco.ffmpeg.avformat.AVStream;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.avutil.AVRational;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.jspecify.annotations.Nullable;

/** The packets of an input's first video stream. For one thread at a time, except {@link #interrupt}. */
final class Demuxer implements AutoCloseable {
    private static final long SECOND = 1_000_000;
    private static final long USUAL_RATE = 25;
    private static final int LONGEST_MESSAGE = 300;
    private static final List<String> OVER_RTP = List.of("rtsp", "sdp", "rtp");

    /** These have no container, and what is logged under their names comes from a parser, about harmless things too. */
    private static final List<String> BARE = List.of("h264", "hevc", "mjpeg");

    /** FFmpeg studies a stream for up to five seconds, unless it comes over RTP. */
    private static final Duration STUDY = Duration.ofSeconds(5);

    /** How long the farewell to a camera may take. Without one, some keep the session, and they allow only a few. */
    private static final Duration FAREWELL = Duration.ofMillis(500);

    /**
     * The time of a first picture that has none, as over RTP. It is far beyond any other, so that the step to the second
     * picture counts as a jump of the stream's clock, and not as an interval.
     */
    static final long UNTIMED_START = 1L << 56;

    /** What {@link #read} has read. */
    final AVPacket packet = av_packet_alloc();

    private final MediaInput input;
    private final ThreadLog log = new ThreadLog();
    private final Interrupter interrupter = new Interrupter();
    private final AVFormatContext context = avformat_alloc_context();
    private @Nullable PipeAdapter pipe;
    private String format = "";
    private int index = -1;
    private long ticksNumerator;
    private long ticksDenominator;
    private long intervalMicros;
    private boolean live;

    /** For a camera that sends no times, as over multipart HTTP, FFmpeg makes some up at 25 frames a second. */
    private boolean timedByArrival;

    private Orientation orientation = Orientation.UPRIGHT;
    private @Nullable String damage;
    private boolean nextIsCorrupt;
    private @Nullable Long cameraOffset;

    Demuxer(MediaInput input) {
        this.input = input;
    }

    /** Connects, and returns what the container says of the video. */
    AVCodecParameters open() throws IOException {
        String named = input.options.get(MediaInput.FORMAT);
        AVInputFormat forced = named == null ? null : av_find_input_format(named);
        if (named != null && forced == null) {
            throw new IOException("FFmpeg has no container named " + Text.quote(named));
        }
        interrupter.guard(context);
        if (input.pipe != null) {
            pipe = new PipeAdapter(input.pipe);
            context.pb(pipe.context);
        }
        interrupter.allow(input.stallTimeout);
        check(log.during(() -> LibavCalls.withOptions(
                input.options, options -> avformat_open_input(context, input.address, forced, options))));
        format = context.iformat().name().getString();
        // Where the start names the codec, a study would only delay the first packets, and hide which one a loss is in.
        if (!OVER_RTP.contains(format) && !format.equals("mpjpeg") && !(input.pipe != null && format.equals("nut"))) {
            interrupter.allow(input.stallTimeout.isZero() ? Duration.ZERO : input.stallTimeout.plus(STUDY));
            check(log.during(() -> avformat_find_stream_info(context, (AVDictionary) null)));
            damage = loggedDamage();
            // Read again, the damage shows at the packet that it belongs to.
            if (damage != null && av_seek_frame(context, -1, context.start_time(), AVSEEK_FLAG_BACKWARD) >= 0) {
                damage = null;
            }
        }
        live = !input.mayEnd || (input.isOnNetwork() && context.duration() == AV_NOPTS_VALUE);
        timedByArrival = live && (context.iformat().flags() & AVFMT_NOTIMESTAMPS) != 0;
        return describe(chooseVideo());
    }

    private AVStream chooseVideo() throws IOException {
        for (int at = 0; at < context.nb_streams(); at++) {
            AVStream stream = context.streams(at);
            boolean cover = (stream.disposition() & AV_DISPOSITION_ATTACHED_PIC) != 0;
            if (index < 0 && stream.codecpar().codec_type() == AVMEDIA_TYPE_VIDEO && !cover) {
                index = at;
            } else {
                stream.discard(AVDISCARD_ALL);
            }
        }
        if (index < 0) {
            throw new IOException("it has no video");
        }
        return context.streams(index);
    }

    private AVCodecParameters describe(AVStream stream) {
        ticksNumerator = stream.time_base().num() * SECOND;
        ticksDenominator = stream.time_base().den();
        AVRational rate = av_guess_frame_rate(context, stream, null);
        intervalMicros = rate.num() > 0 && rate.den() > 0 ? SECOND * rate.den() / rate.num() : SECOND / USUAL_RATE;
        AVCodecParameters codec = stream.codecpar();
        AVPacketSideData side =
                av_packet_side_data_get(codec.coded_side_data(), codec.nb_coded_side_data(), AV_PKT_DATA_DISPLAYMATRIX);
        if (side != null) {
            IntPointer matrix = new IntPointer(side.data());
            orientation = Orientation.ofMatrix(matrix.get(0), matrix.get(1), matrix.get(3), matrix.get(4))
                    .orElse(Orientation.UPRIGHT);
        }
        return codec;
    }

    /** Reads the next {@link #packet}. Returns false at the end of a recording; a camera's end is a failure. */
    boolean read() throws IOException {
        interrupter.allow(input.stallTimeout);
        try {
            do {
                av_packet_unref(packet);
                int status = log.during(() -> av_read_frame(context, packet));
                damage = damage == null ? loggedDamage() : damage;
                if (status == AVERROR_EOF && !live && !interrupter.hasFired()) {
                    return false;
                }
                // When a read fails, FFmpeg first hands over the part of a picture that it has.
                check(interrupter.hasFired() ? AVERROR_EOF : status);
            } while (packet.stream_index() != index || packet.size() == 0);
        } finally {
            // The time that the caller takes is no stall.
            interrupter.allow(Duration.ZERO);
        }
        noteCorruption();
        noteTimeOfDay();
        return true;
    }

    /** FFmpeg ends a picture when it meets the next, and may give it the mark that is meant for that one. */
    private void noteCorruption() {
        boolean corrupt = (packet.flags() & AV_PKT_FLAG_CORRUPT) != 0;
        if (damage == null && (corrupt || nextIsCorrupt)) {
            damage = "a packet is incomplete";
        }
        nextIsCorrupt = corrupt;
    }

    /** FFmpeg works it out from RTCP. */
    private void noteTimeOfDay() {
        BytePointer side = av_packet_get_side_data(packet, AV_PKT_DATA_PRFT, (SizeTPointer) null);
        Long shown = microsOrNull(packet.pts());
        if (side != null && live && (shown != null || cameraOffset == null)) {
            cameraOffset = new AVProducerReferenceTime(side).wallclock() - (shown == null ? UNTIMED_START : shown);
        }
    }

    private @Nullable String loggedDamage() {
        for (ThreadLog.Line line : log.lines()) {
            boolean loss = OVER_RTP.contains(format)
                    ? line.text().startsWith("RTP: missed") || line.text().contains("bad cseq")
                    : line.error() && line.speaker().equals(format) && !BARE.contains(format);
            if (loss) {
                return safe(line.text());
            }
        }
        return null;
    }

    /** What was lost in or just before the packets read since the last call, or null. */
    @Nullable
    String takeDamage() {
        String found = damage;
        damage = null;
        return found;
    }

    /** A time in the stream's own unit as microseconds, or null where it is unset. */
    @Nullable
    Long microsOrNull(long ticks) {
        return ticks == AV_NOPTS_VALUE ? null : av_rescale(ticks, ticksNumerator, ticksDenominator);
    }

    Timing timing(long shownMicros, long leadMicros, boolean mayPrecede) {
        return timedByArrival
                ? new Timing(System.nanoTime() / 1000, 0, false, true, null)
                : new Timing(shownMicros, leadMicros, mayPrecede, live, cameraOffset);
    }

    /** The usual time from one picture to the next. */
    long intervalMicros() {
        return intervalMicros;
    }

    boolean isLive() {
        return live;
    }

    Orientation orientation() {
        return orientation;
    }

    private void check(int status) throws IOException {
        if (status >= 0) {
            return;
        } else if (interrupter.hasFired()) {
            throw new IOException("no frame came in " + input.stallTimeout.toMillis() / 1000.0 + " s");
        } else if (status == AVERROR_EOF) {
            throw new IOException("the stream ended");
        }
        Stream<String> errors =
                log.lines().stream().filter(ThreadLog.Line::error).map(ThreadLog.Line::text);
        String cause = LibavCalls.describe(status);
        String said = errors.map(this::safe).distinct().limit(2).collect(Collectors.joining("; "));
        throw new IOException(said.isEmpty() ? cause : said.contains(cause) ? said : cause + " (" + said + ")");
    }

    private String safe(String message) {
        String safe =
                input.secrets().hide(message).replaceAll("\\p{Cc}", " ").strip().replaceFirst("\\.$", "");
        return safe.substring(0, Math.min(safe.length(), LONGEST_MESSAGE));
    }

    /** Makes a call that is waiting fail, and every later one. Any thread may call it. */
    void interrupt() {
        interrupter.fire();
    }

    @Override
    public void close() throws IOException {
        interrupter.reset(FAREWELL);
        log.during(() -> {
            avformat_close_input(context);
            return 0;
        });
        av_packet_free(packet);
        interrupter.close();
        if (pipe != null) {
            pipe.close();
        }
    }
}
