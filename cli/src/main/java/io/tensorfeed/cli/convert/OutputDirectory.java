package io.tensorfeed.cli.convert;

import io.tensorfeed.cli.json.RecordJson;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.ModelOutput;
import io.tensorfeed.schemas.Prediction;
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

/** Holds {@code events.jsonl} and a file for each tensor and prediction. */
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
    void write(long place, long number, FrameResult result) throws IOException {
        String[] files = new String[result.event().tensors().size()];
        for (Tensor tensor : result.tensors()) {
            String stem = stem(number, tensor.index(), tensor.streamId(), tensor.recipe());
            files[tensor.index()] = tensor.encoding().equals(Tensor.RAW)
                    ? writeArray(stem, tensor.dtype(), tensor.shape(), tensor.data())
                    : writeFile(stem + ".jpg", tensor.data().toArray());
        }
        for (Prediction prediction : result.predictions()) {
            String stem = stem(number, prediction.index(), prediction.streamId(), prediction.recipe());
            List<String> outputs = new ArrayList<>();
            for (ModelOutput output : prediction.outputs()) {
                outputs.add(writeArray(
                        stem + "-" + outputs.size() + "-" + Npy.label(output.name()),
                        output.dtype(),
                        output.shape(),
                        output.data()));
            }
            files[prediction.index()] = writeFile(
                    stem + ".json",
                    (RecordJson.ofPrediction(prediction, outputs) + '\n').getBytes(StandardCharsets.US_ASCII));
        }
        early.put(place, RecordJson.ofEvent(result.event(), List.of(files)) + '\n');
        for (String next = early.remove(written); next != null; next = early.remove(++written)) {
            events.write(next.getBytes(StandardCharsets.US_ASCII));
        }
        events.flush();
    }

    void writeBoxes(long number, String streamId, byte[] jpeg) throws IOException {
        writeFile(String.format(Locale.ROOT, "%06d-boxes-%s.jpg", number, Npy.label(streamId)), jpeg);
    }

    @Override
    public void close() throws IOException {
        events.close();
    }

    /** The two numbers make the name unique; the labels only help the eye. */
    private static String stem(long number, int index, String streamId, String recipe) {
        return String.format(Locale.ROOT, "%06d-%d-%s-%s", number, index, Npy.label(streamId), Npy.label(recipe));
    }

    private String writeArray(String stem, String dtype, List<Integer> shape, ByteSlice data) throws IOException {
        try (OutputStream out = replace(stem + ".npy")) {
            Npy.write(out, dtype, shape, data);
        }
        return stem + ".npy";
    }

    private String writeFile(String name, byte[] bytes) throws IOException {
        try (OutputStream out = replace(name)) {
            out.write(bytes);
        }
        return name;
    }

    /** Removes what has the name first: writing through a link would change a file outside the directory. */
    private OutputStream replace(String name) throws IOException {
        Path file = directory.resolve(name);
        Files.deleteIfExists(file);
        return new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW));
    }
}
