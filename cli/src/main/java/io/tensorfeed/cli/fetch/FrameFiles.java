package io.tensorfeed.cli.fetch;

import io.tensorfeed.cli.json.RecordJson;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a frame as a frame list of one line, beside a file of its data. */
final class FrameFiles {
    private FrameFiles() {}

    /** Returns the list. */
    static Path save(Frame frame, Path directory, String name) throws IOException {
        String file = name + ".bin";
        ByteSlice data = frame.data();
        try (OutputStream out = Files.newOutputStream(directory.resolve(file))) {
            out.write(data.array(), data.offset(), data.length());
        }
        return Files.writeString(directory.resolve(name + ".jsonl"), RecordJson.withFile(frame, file) + "\n");
    }
}
