package io.tensorfeed.cli.convert;

import io.tensorfeed.cli.media.VideoFile;
import io.tensorfeed.cli.picture.LostPacketException;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** A video's packets. Capture times count from the video's start, so that every run chooses the same pictures. */
final class VideoInput implements InputFile {
    private final VideoFile video;
    private final @Nullable FrameInput first;
    private long position;

    /** Reads the first packet, and so fails at once for a file that is no video. */
    VideoInput(Path file, String streamId) throws IOException {
        video = new VideoFile(file, streamId, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
        try {
            first = read();
            if (first == null) {
                throw new IOException("it has no pictures");
            }
        } catch (IOException e) {
            try (video) {
                throw e;
            }
        }
    }

    @Override
    public @Nullable FrameInput next() throws IOException {
        return position++ == 0 ? first : read();
    }

    /** The empty frame that ends a stream is left out, since the end of the input does the same. */
    private @Nullable FrameInput read() throws IOException {
        try {
            Frame frame = video.next();
            return frame == null || frame.data().length() == 0 ? null : FrameInput.of(frame);
        } catch (LostPacketException e) {
            return new FrameInput.Refused(
                    Finding.of(FindingCode.CORRUPT_VIDEO, String.valueOf(e.getMessage())), Envelope.NONE);
        }
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void close() throws IOException {
        video.close();
    }
}
