package io.tensorfeed.layout;

import static io.tensorfeed.layout.RejectedFrameException.requireWithin;
import static io.tensorfeed.schemas.FindingCode.BAD_DIMENSIONS;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.video.bitstream.StreamFormat;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.util.Objects;

/** A record of a video stream that has passed the checks which need nothing but itself. No engine takes it as it is. */
public final class VideoFrame implements ValidFrame {
    private final Frame frame;
    private final VideoCodec codec;
    private final ByteSlice packet;
    private final Limits limits;

    VideoFrame(Frame frame, VideoCodec codec, ByteSlice packet, Limits limits) {
        this.frame = frame;
        this.codec = codec;
        this.packet = packet;
        this.limits = limits;
    }

    /** Only what the frame declares, which may be 0x0. The decoded picture has the real one. */
    @Override
    public View picture() {
        Rect whole = new Rect(0, 0, frame.width(), frame.height());
        return View.of(Objects.requireNonNullElse(frame.crop(), whole), frame.rotation(), frame.mirror());
    }

    public Frame frame() {
        return frame;
    }

    public VideoCodec codec() {
        return codec;
    }

    /** The frame's batch entry: one access unit, or nothing at the end of the stream. */
    public ByteSlice packet() {
        return packet;
    }

    public Presentation presentation() {
        return new Presentation(
                frame.crop(), frame.rotation(), frame.mirror(), frame.colorMatrix(), frame.colorRange());
    }

    /** Rejects a size, claimed by the stream's parameter sets, that is empty, not the frame's, or past the limits. */
    public void checkSize(StreamFormat format) throws RejectedFrameException {
        int width = format.window().width();
        int height = format.window().height();
        if (width < 1 || height < 1) {
            throw new RejectedFrameException(
                    BAD_DIMENSIONS,
                    "the stream's parameter sets show nothing of a picture of " + format.codedWidth() + "x"
                            + format.codedHeight() + "; check the encoder and the camera's link");
        }
        if ((frame.width() != 0 && frame.width() != width) || (frame.height() != 0 && frame.height() != height)) {
            throw new RejectedFrameException(
                    BAD_DIMENSIONS,
                    "the frame says " + frame.width() + "x" + frame.height() + ", but the stream's parameter sets say "
                            + width + "x" + height + "; give that size, or 0 to take it from the stream");
        }
        requireWithin(Math.max(width, height), limits.maxSide(), "pixels a side", "limits.maxSide");
        requireWithin(format.pictureBytes(), limits.maxDataBytes(), "bytes of decoded pixels", "limits.maxDataBytes");
    }
}
