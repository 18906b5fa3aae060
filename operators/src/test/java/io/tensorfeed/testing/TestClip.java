package io.tensorfeed.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A clip from {@code tools/make_clips.py}, in access units, with what FFmpeg's own program decodes each to. */
public record TestClip(String format, List<Unit> units) {
    /** Those of 4:2:0, which NVDEC takes. */
    public static final List<String> FOR_NVDEC = List.of(
            "plain.h264",
            "b-frames.h264",
            "no-hints.h264",
            "open-gop.h264",
            "intra-refresh.h264",
            "interlaced.h264",
            "field-pairs.h264",
            "window.h264",
            "hd.h264",
            "bt709-full.h264",
            "plain.hevc",
            "open-gop.hevc",
            "closed-leading.hevc",
            "main10.hevc");

    private static final long START_MICROS = 1_800_000_000_000_000L;
    private static final long FRAME_MICROS = 40_000;

    /**
     * One record.
     *
     * @param place its picture's place in display order; for a second field, that of the first
     * @param md5 of its picture's planes, as {@link #md5} makes it; null for a second field
     */
    public record Unit(ByteSlice data, int place, @Nullable String md5) {}

    public static List<String> names() {
        List<String> names = new ArrayList<>(FOR_NVDEC);
        names.addAll(List.of("422-10.h264", "444.h264", "gray12.hevc", "rgb.hevc"));
        return names;
    }

    public static TestClip named(String name) {
        byte[] clip = resource(name);
        List<Unit> units = new ArrayList<>();
        int at = 0;
        int place = 0;
        for (String line : new String(resource(name + ".txt"), US_ASCII).lines().toList()) {
            String[] fields = line.split(" ", 3);
            boolean shown = !fields[1].equals("-");
            place = shown ? Integer.parseInt(fields[1]) : place;
            byte[] data = Arrays.copyOfRange(clip, at, at + Integer.parseInt(fields[0]));
            units.add(new Unit(ByteSlice.of(data), place, shown ? fields[2] : null));
            at += data.length;
        }
        return new TestClip(name.substring(name.indexOf('.') + 1), List.copyOf(units));
    }

    public int size() {
        return units.size();
    }

    /** A record at 25 pictures a second. Past the clip's end the clip starts again, while sequence and time go on. */
    public Frame.Builder frame(String streamId, long sequence) {
        Unit unit = unit(sequence);
        long place = sequence / size() * size() + unit.place;
        return Frame.builder(streamId, sequence, format, 0, 0)
                .captureTimeMicros(START_MICROS + place * FRAME_MICROS)
                .data(unit.data);
    }

    public Unit unit(long sequence) {
        return units.get((int) (sequence % size()));
    }

    /** The hash of a tightly packed frame with one plane for each component. */
    public static String md5(RawFrame frame) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("MD5")
                            .digest(frame.entry().toArray()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] resource(String name) {
        try (InputStream in = TestClip.class.getResourceAsStream("/io/tensorfeed/video/" + name)) {
            return Objects.requireNonNull(in, name).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
