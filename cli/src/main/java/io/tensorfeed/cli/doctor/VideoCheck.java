package io.tensorfeed.cli.doctor;

import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import io.tensorfeed.video.bitstream.ParameterSets;
import io.tensorfeed.video.bitstream.StreamFormat;
import java.io.PrintWriter;
import java.util.Optional;

/** Says what one frame of H.264 or HEVC holds, from its headers alone. */
final class VideoCheck {
    private VideoCheck() {}

    /** Returns whether the data is one access unit. */
    static boolean report(PixelFormat.Video format, byte[] data, PrintWriter out) {
        AccessUnit unit;
        try {
            unit = AccessUnit.read(format.codec(), ByteSlice.of(data), ParameterSets.NONE);
        } catch (MalformedVideoException e) {
            out.println("Findings:");
            out.println("  error " + FindingCode.CORRUPT_VIDEO + ": " + e.reason());
            recognise(data).ifPresent(json -> out.printf("Suggested: another codec.%n  %s%n", json));
            return false;
        }
        StreamFormat stream = unit.announced();
        out.println("The file is one access unit of " + format.name() + ", with "
                + (unit.picture() == null
                        ? "no picture."
                        : unit.isEntryPoint() ? "an entry point." : "a picture that needs earlier frames."));
        out.println(
                stream == null
                        ? "It has no sequence parameter set, so an earlier frame must bring one."
                        : "Its parameter sets say " + stream.window().width() + "x"
                                + stream.window().height() + ", " + stream.bits() + " bits.");
        out.println("Nothing was decoded; 'tensorfeed convert' does that.");
        return true;
    }

    /** The frame's fields as a frame list has them, if the data is a picture of either codec. */
    static Optional<String> recognise(byte[] data) {
        return Formats.all().stream()
                .filter(format -> format instanceof PixelFormat.Video video && isPicture(video, data))
                .findFirst()
                .map(format -> "{\"format\": \"" + format.name() + "\", \"width\": 0, \"height\": 0}");
    }

    private static boolean isPicture(PixelFormat.Video format, byte[] data) {
        try {
            return AccessUnit.read(format.codec(), ByteSlice.of(data), ParameterSets.NONE)
                            .picture()
                    != null;
        } catch (MalformedVideoException e) {
            return false;
        }
    }
}
