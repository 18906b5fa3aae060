package io.tensorfeed.cli.chaos;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** A list of small, valid frames, for the commands. */
final class FrameFile {
    static final String NAME = "frames.jsonl";

    private static final String LINE = """
            {"streamId": "%s", "sequence": %d, "format": "gray8", "width": 64, "height": 48, "file": "frame.raw"}\
            """;

    private FrameFile() {}

    /** One frame for each of these stream ids. */
    static void write(Path folder, List<String> streamIds) throws IOException {
        Files.write(folder.resolve("frame.raw"), new byte[64 * 48]);
        Files.write(
                folder.resolve(NAME),
                IntStream.range(0, streamIds.size())
                        .mapToObj(index -> LINE.formatted(streamIds.get(index), index))
                        .toList());
    }
}
