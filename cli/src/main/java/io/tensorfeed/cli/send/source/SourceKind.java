package io.tensorfeed.cli.send.source;

import io.tensorfeed.cli.media.Secrets;
import java.nio.file.Path;
import java.util.List;

/** What kind of thing a source is, and where it is. */
public sealed interface SourceKind {
    /** Raw frames, Y4M or MJPEG on standard input. */
    record StandardInput() implements SourceKind {}

    /** The same in a file. */
    record StreamFile(Path file) implements SourceKind {}

    /** The images of a folder, or one image that is its own {@code place}. */
    record Images(Path place, List<Path> files) implements SourceKind {}

    /** A video file. */
    record Video(Path file) implements SourceKind {}

    /** A camera or a recording on the network. */
    record Url(String address) implements SourceKind {
        @Override
        public String toString() {
            return Secrets.shown(address);
        }
    }

    /** A capture device, which the user's ffmpeg opens with this driver. */
    record Device(String driver, String name) implements SourceKind {}
}
