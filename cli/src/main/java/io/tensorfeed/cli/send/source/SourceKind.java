package io.tensorfeed.cli.send.source;

import java.nio.file.Path;
import java.util.List;

/** What kind of thing a source is, and where it is. */
public sealed interface SourceKind {
    /** Raw frames, Y4M or MJPEG on standard input. */
    record StandardInput() implements SourceKind {}

    /** The same in a file, which needs no ffmpeg either. */
    record StreamFile(Path file) implements SourceKind {}

    /** The images of a folder, or one image that is its own {@code place}. */
    record Images(Path place, List<Path> files) implements SourceKind {}

    /** A file that ffmpeg decodes. */
    record Video(Path file) implements SourceKind {}

    /** An address or a capture device, which ffmpeg opens, and opens again when it ends. */
    record Live(String input, List<String> options) implements SourceKind {
        /** Only these schemes may serve a recording; any other is a camera, even if it reports a duration. */
        public static boolean mayBeRecording(String input) {
            return input.matches("(?s)(https?|file):.*");
        }

        @Override
        public String toString() {
            return Secrets.shown(input);
        }
    }
}
