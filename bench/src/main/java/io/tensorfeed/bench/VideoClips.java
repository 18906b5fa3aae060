package io.tensorfeed.bench;

import io.tensorfeed.cli.media.MediaInput;
import io.tensorfeed.cli.media.PacketReader;
import io.tensorfeed.cli.picture.Picture;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The video workloads' clips. Each is one GOP of 2 s with no B-frames, which pans across the photograph under
 * noise. The program {@code ffmpeg} encodes them, since the library that we ship has neither x264 nor x265.
 */
final class VideoClips {
    private static final int PICTURES = 60;
    private static final int PAN_ACROSS = 6;
    private static final int PAN_DOWN = 2;

    private static final Map<String, String> ENCODERS = Map.of(
            "h264", "-c:v libx264 -b:v 4M -maxrate 4M -bufsize 4M -x264-params bframes=0:scenecut=0",
            "hevc", "-c:v libx265 -b:v 2M -maxrate 2M -bufsize 2M -x265-params bframes=0:scenecut=0:log-level=error");

    private VideoClips() {}

    /**
     * The clip's packets.
     *
     * @param kept a folder to read the clip from, or else to leave it in; null to keep none
     */
    static List<byte[]> packets(Workload workload, @Nullable Path kept) throws IOException, InterruptedException {
        String name = workload.format + ".mkv";
        if (kept != null && Files.exists(kept.resolve(name))) {
            return read(kept.resolve(name));
        }
        Path folder = Files.createTempDirectory("tensorfeed-clip-");
        try {
            Path clip = folder.resolve(name);
            encode(workload, folder, name);
            return read(
                    kept == null
                            ? clip
                            : Files.move(clip, Files.createDirectories(kept).resolve(name)));
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    private static void encode(Workload workload, Path folder, String name) throws IOException, InterruptedException {
        Path raw = folder.resolve("pictures");
        FrameGenerator photograph = new FrameGenerator();
        try (OutputStream out = Files.newOutputStream(raw)) {
            for (int index = 0; index < PICTURES; index++) {
                out.write(photograph.view(workload, PAN_ACROSS * index, PAN_DOWN * index));
            }
        }
        String command = ("ffmpeg -nostdin -v error -f rawvideo -pix_fmt nv12 -r 30 -s %sx%s -colorspace smpte170m"
                        + " -i %s -vf noise=alls=4:allf=t -preset fast %s %s")
                .formatted(workload.width, workload.height, raw.getFileName(), ENCODERS.get(workload.format), name);
        Process ffmpeg;
        try {
            ffmpeg = new ProcessBuilder(command.split(" "))
                    .directory(folder.toFile())
                    .inheritIO()
                    .start();
        } catch (IOException e) {
            throw new Contender.MissingException("cannot run ffmpeg; install it, or bring the clips in --clips");
        }
        if (ffmpeg.waitFor() != 0) {
            throw new Contender.MissingException("ffmpeg could not encode the clip; it needs libx264 and libx265");
        }
    }

    private static List<byte[]> read(Path clip) throws IOException {
        List<byte[]> packets = new ArrayList<>();
        try (PacketReader reader = new PacketReader(MediaInput.file(clip, Map.of()))) {
            for (Picture packet = reader.next(); packet != null; packet = reader.next()) {
                packets.add(packet.data());
            }
        }
        return packets;
    }
}
