package io.tensorfeed.cli.media;

import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_H264;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_HEVC;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_MJPEG;
import static org.bytedeco.ffmpeg.global.avcodec.av_bsf_alloc;
import static org.bytedeco.ffmpeg.global.avcodec.av_bsf_free;
import static org.bytedeco.ffmpeg.global.avcodec.av_bsf_get_by_name;
import static org.bytedeco.ffmpeg.global.avcodec.av_bsf_init;
import static org.bytedeco.ffmpeg.global.avcodec.av_bsf_receive_packet;
import static org.bytedeco.ffmpeg.global.avcodec.av_bsf_send_packet;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_name;
import static org.bytedeco.ffmpeg.global.avcodec.avcodec_parameters_copy;

import io.tensorfeed.cli.picture.LostPacketException;
import io.tensorfeed.cli.picture.Picture;
import io.tensorfeed.cli.picture.PictureLayout;
import io.tensorfeed.cli.picture.Timing;
import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.io.IOException;
import org.bytedeco.ffmpeg.avcodec.AVBSFContext;
import org.bytedeco.ffmpeg.avcodec.AVCodecParameters;
import org.bytedeco.ffmpeg.avcodec.AVPacket;
import org.jspecify.annotations.Nullable;

/**
 * A source's packets, with nothing decoded: H.264 or HEVC as access units in Annex B, in decoding order and with the
 * parameter sets at each entry point, or MJPEG as images. A packet that is damaged, or that lies next to a loss, is a
 * {@link LostPacketException}, after which reading goes on.
 */
public final class PacketReader extends DemuxingReader {
    private final AVBSFContext toAnnexB = new AVBSFContext(null);

    /** Null for MJPEG. */
    private @Nullable InBandSets video;

    private @Nullable DisplayOrder order;
    private boolean started;
    private long lastShown;

    public PacketReader(MediaInput input) {
        super(input);
    }

    /** Fails now, and not at the first camera, where FFmpeg's libraries cannot be loaded. */
    public static void loadLibraries() throws IOException {
        LibavCalls.load();
    }

    @Override
    void start(AVCodecParameters codec) throws IOException {
        int id = codec.codec_id();
        String name = avcodec_get_name(id).getString();
        if (id == AV_CODEC_ID_MJPEG) {
            return;
        } else if (id != AV_CODEC_ID_H264 && id != AV_CODEC_ID_HEVC) {
            throw new IOException("its video is " + name + ", and only H.264, HEVC and MJPEG go as they are");
        }
        String failure = "its parameter sets cannot be read";
        LibavCalls.check(av_bsf_alloc(av_bsf_get_by_name(name + "_mp4toannexb"), toAnnexB), failure);
        LibavCalls.check(avcodec_parameters_copy(toAnnexB.par_in(), codec), failure);
        LibavCalls.check(av_bsf_init(toAnnexB), failure);
        video = new InBandSets(
                id == AV_CODEC_ID_H264 ? VideoCodec.H264 : VideoCodec.HEVC,
                LibavCalls.bytes(
                        toAnnexB.par_out().extradata(), toAnnexB.par_out().extradata_size()));
    }

    @Override
    @Nullable
    Picture read() throws IOException {
        while (true) {
            boolean more = demuxer.read();
            String damage = demuxer.takeDamage();
            try {
                // Even a damaged packet is read, since it may hold the only copy of new parameter sets.
                Picture picture = more ? picture(demuxer.packet) : null;
                if (damage != null) {
                    throw new LostPacketException(damage);
                }
                started = true;
                return picture;
            } catch (MalformedVideoException e) {
                // A camera's first packet is often the rest of a picture that began before we joined.
                if (started || !demuxer.isLive()) {
                    throw new LostPacketException(damage == null ? e.reason() : damage);
                }
                started = true;
            }
        }
    }

    private Picture picture(AVPacket packet) throws IOException, MalformedVideoException {
        if (video == null) {
            byte[] image = LibavCalls.bytes(packet.data(), packet.size());
            return new Picture(PictureLayout.of(ImageCodec.JPEG, image), demuxer.orientation(), timing(false), image);
        }
        if (av_bsf_send_packet(toAnnexB, packet) < 0 || av_bsf_receive_packet(toAnnexB, packet) < 0) {
            throw new LostPacketException("the lengths in a packet do not add up");
        }
        InBandSets.Unit unit = video.complete(LibavCalls.bytes(packet.data(), packet.size()));
        Timing timing;
        if (demuxer.isLive() || (order == null && demuxer.microsOrNull(packet.pts()) != null)) {
            timing = timing(unit.mayPrecede());
        } else {
            order = order == null ? new DisplayOrder(toAnnexB.par_out().codec_id()) : order;
            timing = order.timing(unit, demuxer);
        }
        return new Picture(unit.layout(), demuxer.orientation(), timing, unit.data());
    }

    private Timing timing(boolean mayPrecede) {
        Long shown = demuxer.microsOrNull(demuxer.packet.pts());
        Long decoded = demuxer.microsOrNull(demuxer.packet.dts());
        lastShown = shown != null ? shown : started ? lastShown + demuxer.intervalMicros() : Demuxer.UNTIMED_START;
        return demuxer.timing(
                lastShown, decoded == null || shown == null ? 0 : Math.max(0, lastShown - decoded), mayPrecede);
    }

    @Override
    void free() {
        av_bsf_free(toAnnexB);
        if (order != null) {
            order.close();
        }
    }
}
