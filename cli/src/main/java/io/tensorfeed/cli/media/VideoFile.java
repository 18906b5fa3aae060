package io.tensorfeed.cli.media;

import io.tensorfeed.cli.picture.CaptureClock;
import io.tensorfeed.cli.picture.FrameCounter;
import io.tensorfeed.cli.picture.LostPacketException;
import io.tensorfeed.cli.picture.Picture;
import io.tensorfeed.schemas.Frame;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file of H.264, HEVC or MJPEG as the frames of one stream, with nothing decoded. For one thread. */
public final class VideoFile implements Closeable {
    private final String streamId;
    private final PacketReader packets;
    private final CaptureClock times;
    private final FrameCounter counter;
    private boolean ended;

    /** Reads nothing yet. {@code start} gives the generation, and the capture time of the first frame. */
    public VideoFile(Path file, String streamId, Clock start) {
        this.streamId = streamId;
        packets = new PacketReader(MediaInput.file(file, Map.of()));
        times = new CaptureClock(start);
        counter = new FrameCounter(start);
    }

    /**
     * The next frame in decoding order; then, for video, the empty one that ends the stream; then null.
     *
     * @throws LostPacketException for a damaged packet, which leaves a gap in the sequence; reading can go on
     */
    public @Nullable Frame next() throws IOException {
        if (ended) {
            return null;
        }
        Picture picture;
        try {
            picture = packets.next();
        } catch (LostPacketException e) {
            counter.skip();
            throw e;
        }
        if (picture == null) {
            ended = true;
            return counter.end(streamId).map(Frame.Builder::build).orElse(null);
        }
        counter.advance(picture);
        return counter.frame(streamId, picture)
                .captureTimeMicros(times.micros(picture))
                .rotation(picture.orientation().rotation())
                .mirror(picture.orientation().mirror())
                .build();
    }

    @Override
    public void close() throws IOException {
        packets.close();
    }
}
