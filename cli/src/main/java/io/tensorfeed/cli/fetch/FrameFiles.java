package io.tensorfeed.cli.fetch;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a frame as a frame list of one line, beside a file of its data. */
final class FrameFiles {
    @JsonIgnoreProperties("data")
    private interface WithoutData {}

    private static final ObjectMapper JSON = new ObjectMapper()
            .addMixIn(Frame.class, WithoutData.class)
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

    private FrameFiles() {}

    /** Returns the list. */
    static Path save(Frame frame, Path directory, String name) throws IOException {
        String file = name + ".bin";
        ByteSlice data = frame.data();
        try (OutputStream out = Files.newOutputStream(directory.resolve(file))) {
            out.write(data.array(), data.offset(), data.length());
        }
        ObjectNode line = JSON.valueToTree(frame);
        return Files.writeString(directory.resolve(name + ".jsonl"), line.put("file", file) + "\n");
    }
}
