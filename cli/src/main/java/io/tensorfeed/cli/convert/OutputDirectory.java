package io.tensorfeed.cli.convert;

import io.tensorfeed.cli.json.RecordJson;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Tensor;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Holds {@code events.jsonl} and a {@code .npy} file for each tensor. */
final class OutputDirectory implements Closeable {
    static final String EVENTS = "events.jsonl";

    private final Path directory;
    private final OutputStream events;

    /** By their places in the list, the events that wait for an earlier one: video comes in display order. */
    private final Map<Long, String> early = new HashMap<>();

    private long written;

    OutputDirectory(Path directory) throws IOException {
        this.directory = Files.isDirectory(directory) ? directory : Files.createDirectories(directory);
        this.events = replace(EVENTS);
    }

    /** Writes the tensors before the event that names them, so that an interrupted run leaves no false event. */
    void write(long place, long line, FrameEvent event, List<Tensor> tensors) throws IOException {
        List<String> files = new ArrayList<>();
        for (Tensor tensor : tensors) {
            // The two numbers make the name unique; the labels only help the eye.
            String name = String.format(
                    Locale.ROOT,
                    "%06d-%d-%s-%s.npy",
                    line,
                    files.size(),
                    Npy.label(tensor.streamId()),
                    Npy.label(tensor.recipe()));
            try (OutputStream out = replace(name)) {
                Npy.write(out, tensor.dtype(), tensor.shape(), tensor.data());
            }
            files.add(name);
        }
        early.put(place, RecordJson.ofEvent(event, files) + '\n');
        for (String next = early.remove(written); next != null; next = early.remove(++written)) {
            events.write(next.getBytes(StandardCharsets.US_ASCII));
        }
        events.flush();
    }

    @Override
    public void close() throws IOException {
        events.close();
    }

    /** Removes what has the name first: writing through a link would change a file outside the directory. */
    private OutputStream replace(String name) throws IOException {
        Path file = directory.resolve(name);
        Files.deleteIfExists(file);
        return new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW));
    }
}
