package io.tensorfeed.bench;

import io.tensorfeed.cli.images.TensorPixels;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.ModelOutput;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A workload's frames, and the CPU backend's tensors of them.
 *
 * @param pictures the data of the frames that differ, which a stream repeats; for video, a clip's packets
 * @param expected the tensors of the first {@link #DISTINCT} pictures
 * @param model what the tensors then go through, if anything
 */
record WorkloadData(
        Workload workload,
        List<byte[]> pictures,
        List<Tensor> expected,
        @Nullable ModelData model) {
    static final int DISTINCT = 4;

    /**
     * @param clips as for {@link VideoClips#packets}
     * @param model the ONNX file, for a workload that has a model
     */
    static WorkloadData of(Workload workload, @Nullable Path clips, @Nullable Path model)
            throws IOException, InterruptedException {
        if (workload.hasModel() && model == null) {
            throw new Contender.MissingException("give it a model with --model");
        }
        List<byte[]> pictures = workload.isVideo() ? VideoClips.packets(workload, clips) : stills(workload);
        WorkloadData data = new WorkloadData(workload, pictures, List.of(), null).madeBy(workload.recipe());
        return workload.hasModel() && model != null ? data.through(workload.recipe(model)) : data;
    }

    private static List<byte[]> stills(Workload workload) throws IOException {
        FrameGenerator photographs = new FrameGenerator();
        List<byte[]> pictures = new ArrayList<>();
        for (int index = 0; index < DISTINCT; index++) {
            pictures.add(photographs.view(workload, 277 * index, 131 * index));
        }
        return pictures;
    }

    /** The same frames, with another recipe's tensors. */
    WorkloadData madeBy(Recipe recipe) {
        return new WorkloadData(workload, pictures, convert(recipe, FrameResult::tensors), null);
    }

    private WorkloadData through(Recipe recipe) {
        List<ModelOutput> outputs = convert(recipe, FrameResult::predictions).stream()
                .map(prediction -> prediction.outputs().get(0))
                .toList();
        return new WorkloadData(workload, pictures, expected, new ModelData(recipe, outputs));
    }

    WorkloadData withoutModel() {
        return new WorkloadData(workload, pictures, expected, null);
    }

    Recipe recipe() {
        return model == null ? workload.recipe() : model.recipe();
    }

    private <T> List<T> convert(Recipe recipe, Function<FrameResult, List<T>> part) {
        List<FrameResult> results = new ArrayList<>();
        try (Converter cpu = Converter.open(
                ConverterSettings.of(recipe).withBackend(Backend.CPU), Slot.named("reference"), results::add)) {
            IntStream.range(0, DISTINCT)
                    .forEach(index ->
                            cpu.submit(FrameInput.of(frame("camera", index).build())));
            cpu.drain();
        }
        return results.stream()
                .map(result -> part.apply(result).stream()
                        .findFirst()
                        .orElseThrow(() -> new InvalidSettingException(
                                "recipe",
                                "the CPU backend rejects a frame: "
                                        + result.event().findings())))
                .toList();
    }

    Frame.Builder frame(String streamId, int sequence) {
        byte[] data = pictures.get(sequence % pictures.size());
        if (workload.isVideo()) {
            return Frame.video(streamId, sequence, workload.format, data);
        }
        Frame.Builder frame = Frame.builder(streamId, sequence, workload.format, workload.width, workload.height)
                .data(data);
        return workload.format.equals("nv12") ? frame.colorMatrix("bt601") : frame;
    }

    int meanBytes() {
        return pictures.stream().mapToInt(data -> data.length).sum() / pictures.size();
    }

    /** Encoded frames, each in an array of its own, that fill about this much memory and no less than {@code least}. */
    List<byte[]> ring(long bytes, int least) {
        int count = (int) Math.max(least, bytes / pictures.get(0).length);
        return IntStream.range(0, count)
                .mapToObj(index -> FrameCodec.encode(frame("camera", index).build()))
                .toList();
    }

    /** How far a tensor, or the model's output, is from frame {@code index}'s, in levels of 255 on average. */
    double levelsOff(int index, ByteSlice data) {
        if (model != null) {
            return model.levelsOff(index, data);
        }
        Tensor tensor = expected.get(index % DISTINCT);
        if (data.equals(tensor.data())) {
            return 0;
        }
        if (data.length() != tensor.data().length()) {
            return Double.POSITIVE_INFINITY;
        }
        ByteBuffer theirs = data.asBuffer();
        ByteBuffer ours = tensor.data().asBuffer();
        if (tensor.dtype().equals("uint8")) {
            return IntStream.range(0, data.length())
                    .map(at -> Math.abs((theirs.get(at) & 0xff) - (ours.get(at) & 0xff)))
                    .average()
                    .orElseThrow();
        }
        int plane = data.length() / 2 / tensor.std().size();
        return IntStream.range(0, data.length() / 2)
                .mapToDouble(at -> Math.abs(TensorPixels.halfToFloat(theirs.getShort(2 * at))
                                - TensorPixels.halfToFloat(ours.getShort(2 * at)))
                        * 255
                        * tensor.std().get(at / plane))
                .average()
                .orElseThrow();
    }

    /** Raw frames and video must give the same bytes; JPEG decoders and models may differ by a level. */
    double tolerance() {
        return workload.isJpeg() || model != null ? 1 : 0;
    }
}
