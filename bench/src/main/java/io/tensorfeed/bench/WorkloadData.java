package io.tensorfeed.bench;

import io.tensorfeed.cli.images.TensorPixels;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A workload's frames, and the CPU backend's tensors of them.
 *
 * @param pictures the data of the frames that differ, which a stream repeats; for video, a clip's packets
 * @param expected the tensors of the first {@link #DISTINCT} pictures
 */
record WorkloadData(Workload workload, List<byte[]> pictures, List<Tensor> expected) {
    static final int DISTINCT = 4;

    /** @param clips as for {@link VideoClips#packets} */
    static WorkloadData of(Workload workload, @Nullable Path clips) throws IOException, InterruptedException {
        List<byte[]> pictures = workload.isVideo() ? VideoClips.packets(workload, clips) : stills(workload);
        return new WorkloadData(workload, pictures, List.of()).madeBy(workload.recipe());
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
        List<Tensor> tensors = new ArrayList<>();
        try (Converter cpu = Converter.open(
                ConverterSettings.of(recipe).withBackend(Backend.CPU),
                Slot.named("reference"),
                result -> tensors.addAll(result.tensors()))) {
            IntStream.range(0, DISTINCT)
                    .forEach(index ->
                            cpu.submit(FrameInput.of(frame("camera", index).build())));
            cpu.drain();
        }
        return new WorkloadData(workload, pictures, tensors);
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

    /** How far a tensor is from frame {@code index}'s, in levels of 255 on average. */
    double levelsOff(int index, ByteSlice data) {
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

    /** Raw frames and video must give the same bytes; JPEG decoders may differ by a level. */
    double tolerance() {
        return workload.isJpeg() ? 1 : 0;
    }
}
