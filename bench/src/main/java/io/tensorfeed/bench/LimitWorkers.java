package io.tensorfeed.bench;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.JpegDecoder;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** Workers that each do one step of a conversion alone. Their rates are upper limits for any converter. */
final class LimitWorkers {
    private static final int BUS_FRAMES_IN_FLIGHT = 64;

    private LimitWorkers() {}

    /** Copies whole records in memory, on one core. */
    static Worker.Factory copying(WorkloadData inputs) {
        return (thread, done, owner) -> {
            byte[] target = new byte[2 * inputs.meanBytes()];
            return record -> System.arraycopy(record, 0, target, 0, record.length);
        };
    }

    /** Pinned copies of these sizes, both ways at once, with no kernel and nothing to wait for. */
    static Worker.Factory bus(int up, int down) {
        return (thread, done, owner) -> {
            Context context = NaiveBaseline.contextOf(ConvertingWorkers.slot(thread), owner);
            int size = up + down;
            HostBuffer host = owner.add(context.allocateHost(size * BUS_FRAMES_IN_FLIGHT));
            DeviceBuffer device = owner.add(context.allocateDevice(size));
            List<GpuStream> streams = List.of(owner.add(context.createStream()), owner.add(context.createStream()));
            return new DeviceWorker(context, owner, new Worker.Totals(up, down, 0), BUS_FRAMES_IN_FLIGHT, frames -> {
                for (int frame = 0; frame < frames; frame++) {
                    streams.get(0).upload(host, frame * size, device, 0, up);
                    if (down > 0) {
                        streams.get(1).download(device, up, host, frame * size + up, down);
                    }
                }
                streams.forEach(GpuStream::synchronize);
            });
        };
    }

    /** nvJPEG's best backend on batches of pinned files, all threads in one context. Its luma planes are checked. */
    static Worker.Factory nvjpeg(WorkloadData inputs, int batchSize) {
        WorkloadData luma = inputs.madeBy(Recipe.builder("luma")
                .fit(Fit.NONE)
                .channels(Channels.GRAY)
                .dtype(Dtype.UINT8)
                .build());
        int width = inputs.workload().width;
        int pitch = Integer.highestOneBit(width - 1) * 2;
        int planeBytes = pitch * (inputs.workload().height + 32);
        return (thread, done, owner) -> {
            Context context = NaiveBaseline.contextOf(ConvertingWorkers.slot(0), owner);
            List<JpegDecoder> decoders = context.createJpegDecoders(batchSize);
            decoders.forEach(owner::add);
            if (decoders.isEmpty()) {
                throw new Contender.MissingException("nvJPEG is missing");
            }
            List<JpegDecoder.Image> images = new ArrayList<>();
            for (int index = 0; index < batchSize; index++) {
                byte[] file = inputs.pictures().get(index % WorkloadData.DISTINCT);
                HostBuffer host = owner.add(context.allocateHost(file.length));
                host.bytes().put(0, file);
                images.add(new JpegDecoder.Image(
                        host, 0, file.length, owner.add(context.allocateDevice(3 * planeBytes)), 0, planeBytes, pitch));
            }
            GpuStream stream = owner.add(context.createStream());
            IntConsumer decode = frames -> {
                if (!decoders.get(0).decode(images.subList(0, frames), stream)) {
                    throw new IllegalStateException("nvJPEG refused the batch");
                }
            };
            decode.accept(batchSize);
            byte[] plane = new byte[planeBytes];
            images.get(0).target().read(0, ByteSlice.of(plane));
            for (int row = 0; row < inputs.workload().height; row++) {
                System.arraycopy(plane, row * pitch, plane, row * width, width);
            }
            Contender.requireWithin(
                    luma.levelsOff(0, ByteSlice.of(plane, 0, width * inputs.workload().height)), luma.tolerance());
            return new DeviceWorker(
                    context, owner, new Worker.Totals(images.get(0).length(), 0, 0), batchSize, decode);
        };
    }
}
