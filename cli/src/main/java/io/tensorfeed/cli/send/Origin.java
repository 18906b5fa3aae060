package io.tensorfeed.cli.send;

import java.nio.file.Path;
import java.util.List;

/** Where a camera's pictures come from. */
sealed interface Origin {
    /** Raw frames, Y4M or MJPEG on standard input. */
    record StandardInput() implements Origin {}

    /** The same in a file, which needs no ffmpeg either. */
    record StreamFile(Path file) implements Origin {}

    /** The images of a folder, or one image that is its own {@code place}. */
    record Images(Path place, List<Path> files) implements Origin {}

    /** A file that ffmpeg decodes. */
    record Video(Path file) implements Origin {}

    /** An address or a capture device, which ffmpeg opens, and opens again when it ends. */
    record Live(String input, List<String> options) implements Origin {
        /** Anything else is a camera, even if it claims a length. */
        static boolean mayBeRecording(String input) {
            return input.matches("(?s)(https?|file):.*");
        }

        @Override
        public String toString() {
            return Secrets.shown(input);
        }
    }
}
