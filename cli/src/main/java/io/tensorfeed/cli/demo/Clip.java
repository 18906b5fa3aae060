package io.tensorfeed.cli.demo;

import io.tensorfeed.cli.media.MediaInput;
import io.tensorfeed.cli.media.PacketReader;
import io.tensorfeed.cli.picture.Picture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The recordings that the video cameras play in a loop, which {@code tools/make-demo-clips} makes. Each is a keyframe
 * and then P-frames.
 */
final class Clip {
    static final int PICTURES = 12;

    private static final Map<String, List<Picture>> READ = new ConcurrentHashMap<>();

    private Clip() {}

    static Picture packet(String format, long sequence) {
        return READ.computeIfAbsent(format, Clip::read).get((int) (sequence % PICTURES));
    }

    private static List<Picture> read(String format) {
        List<Picture> packets = new ArrayList<>();
        try (PacketReader reader = new PacketReader(
                MediaInput.pipe(Objects.requireNonNull(Clip.class.getResourceAsStream(format + ".mkv")), false))) {
            for (Picture packet = reader.next(); packet != null; packet = reader.next()) {
                packets.add(packet);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packets;
    }
}
