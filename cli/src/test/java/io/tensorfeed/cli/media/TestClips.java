package io.tensorfeed.cli.media;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The decoder's test clips, which {@code tools/make_clips.py} describes, and one in a container. */
public final class TestClips {
    /**
     * Twenty pictures of 64x48 in H.264 with B-frames, in BT.709, to be turned by 90 degrees. Picture N is shown at 33 N
     * ms, but every tenth 25 ms early.
     */
    public static final Path UNEVEN = Path.of("src/test/resources/io/tensorfeed/cli/media/uneven.mp4");

    private static final Path FOLDER = Path.of("../operators/src/test/resources/io/tensorfeed/video");

    private TestClips() {}

    public static Path bare(String name) {
        return FOLDER.resolve(name);
    }

    /** A column of the clip's list of records: 0 for their lengths, 1 for their places, 2 for their pictures' MD5. */
    public static List<String> column(String name, int index) throws IOException {
        return Files.readAllLines(bare(name + ".txt")).stream()
                .map(line -> line.split(" ", -1)[index])
                .toList();
    }

    public static List<byte[]> records(String name) throws IOException {
        byte[] all = Files.readAllBytes(bare(name));
        List<byte[]> records = new ArrayList<>();
        int at = 0;
        for (String length : column(name, 0)) {
            int start = at;
            at += Integer.parseInt(length);
            records.add(Arrays.copyOfRange(all, start, at));
        }
        return records;
    }
}
