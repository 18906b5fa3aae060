package io.tensorfeed.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.schemas.Frame;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.bytedeco.ffmpeg.avcodec.AVBSFContext;
import org.bytedeco.ffmpeg.avcodec.AVCodec;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.ffmpeg.global.avutil;

/** A clip's access units in Annex B. A clip of whole GOPs can be played in a loop, as an endless camera. */
public record VideoClip(String format, List<byte[]> units) {
    /** One of the small clips that {@code tools/make_clips.py} makes. */
    public static VideoClip named(String name) {
        try {
            return read(
                    Path.of(Objects.requireNonNull(VideoClip.class.getResource("/io/tensorfeed/video/" + name), name)
                            .toURI()));
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Reads H.264 or HEVC from an Annex B or MP4 file. */
    public static VideoClip read(Path file) {
        AVFormatContext input = new AVFormatContext(null);
        AVBSFContext toAnnexB = new AVBSFContext(null);
        AVPacket packet = avcodec.av_packet_alloc();
        try {
            check(avformat.avformat_open_input(input, file.toString(), null, null), file);
            int video = check(
                    avformat.av_find_best_stream(input, avutil.AVMEDIA_TYPE_VIDEO, -1, -1, (AVCodec) null, 0), file);
            AVCodecParameters codec = input.streams(video).codecpar();
            String format = avcodec.avcodec_get_name(codec.codec_id()).getString();
            assertThat(format).as("the video in %s", file).isIn("h264", "hevc");
            check(avcodec.av_bsf_alloc(avcodec.av_bsf_get_by_name(format + "_mp4toannexb"), toAnnexB), file);
            check(avcodec.avcodec_parameters_copy(toAnnexB.par_in(), codec), file);
            check(avcodec.av_bsf_init(toAnnexB), file);

            List<byte[]> units = new ArrayList<>();
            while (avformat.av_read_frame(input, packet) >= 0) {
                if (packet.stream_index() == video) {
                    check(avcodec.av_bsf_send_packet(toAnnexB, packet), file);
                    check(avcodec.av_bsf_receive_packet(toAnnexB, packet), file);
                    byte[] unit = new byte[packet.size()];
                    packet.data().get(unit);
                    units.add(unit);
                }
                avcodec.av_packet_unref(packet);
            }
            return new VideoClip(format, List.copyOf(units));
        } finally {
            avcodec.av_packet_free(packet);
            avcodec.av_bsf_free(toAnnexB);
            avformat.avformat_close_input(input);
        }
    }

    private static int check(int result, Path file) {
        assertThat(result).as("what libavformat says of %s", file).isNotNegative();
        return result;
    }

    public int size() {
        return units.size();
    }

    /** The record of a stream whose sequence 0 is the clip's start. */
    public Frame.Builder frame(String streamId, long sequence) {
        return Frame.video(streamId, sequence, format, units.get((int) (sequence % size())));
    }

    /** The record that ends a stream. */
    public Frame.Builder end(String streamId, long sequence) {
        return Frame.video(streamId, sequence, format, new byte[0]);
    }
}
