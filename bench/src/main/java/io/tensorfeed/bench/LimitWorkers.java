package io.tensorfeed.bench;

import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.JpegDecoder;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.settings.GpuSettings;
import java.util.ArrayList;
import java.util.List;

/** Workers that each do one step of a conversion alone. Their rates are upper limits for any converter. */
final class LimitWorkers {
    /** A conversion that reads every row of a 1080p frame, and makes a tensor with no padding. */
    static final Recipe WHOLE_FRAME =
            Recipe.builder("whole").size(640, 640).dtype(Dtype.FLOAT16).build();

    private static final long PINNED_RING_BYTES = 400L << 20;
    private static final int BUS_FRAMES_IN_FLIGHT = 64;

    private LimitWorkers() {}

    /** Copies whole records in memory, on one core. */
    static Worker.Factory copying(List<byte[]> ring) {
        return (thread, done) -> {
            byte[] target = new byte
                    [ring.stream().mapToInt(record -> record.length).max().orElseThrow()];
            return record -> System.arraycopy(record, 0, target, 0, record.length);
        };
    }

    /** Pinned copies of these sizes, both ways at once, with no kernel and nothing to wait for. */
    static Worker.Factory bus(int up, int down) {
        return (thread, done) -> DeviceWorker.open(thread, (context, owner) -> {
            int size = up + down;
            HostBuffer host = owner.add(context.allocateHost(size * BUS_FRAMES_IN_FLIGHT));
            DeviceBuffer device = owner.add(context.allocateDevice(size));
            List<GpuStream> streams = List.of(owner.add(context.createStream()), owner.add(context.createStream()));
            return new DeviceWorker(context, owner, new Worker.Totals(up, down, 0), BUS_FRAMES_IN_FLIGHT) {
                @Override
                void run(int frames) {
                    for (int frame = 0; frame < frames; frame++) {
                        streams.get(0).upload(host, frame * size, device, 0, up);
                        if (down > 0) {
                            streams.get(1).download(device, up, host, frame * size + up, down);
                        }
                    }
                    streams.forEach(GpuStream::synchronize);
                }
            };
        });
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
        return (thread, done) -> DeviceWorker.open(0, (context, owner) -> {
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
            DeviceWorker worker =
                    new DeviceWorker(
                            context, owner, new Worker.Totals(images.get(0).length(), 0, 0), batchSize) {
                        @Override
                        void run(int frames) {
                            if (!decoders.get(0).decode(images.subList(0, frames), stream)) {
                                throw new IllegalStateException("nvJPEG refused the batch");
                            }
                        }
                    };
            worker.run(batchSize);
            byte[] plane = new byte[planeBytes];
            images.get(0).target().read(0, ByteSlice.of(plane));
            for (int row = 0; row < inputs.workload().height; row++) {
                System.arraycopy(plane, row * pitch, plane, row * width, width);
            }
            Contender.requireWithin(
                    luma.levelsOff(0, ByteSlice.of(plane, 0, width * inputs.workload().height)), luma.tolerance());
            return worker;
        });
    }

    /** {@link #WHOLE_FRAME} from pinned memory to pinned memory. */
    static Worker.Factory pinned(WorkloadData inputs, GpuSettings settings, boolean overlapped) {
        return (thread, done) -> {
            WorkloadData whole = inputs.madeBy(WHOLE_FRAME);
            PinnedBaseline pinned = PinnedBaseline.open(
                    inputs.frame("camera", 0).build(), WHOLE_FRAME, settings, overlapped, PINNED_RING_BYTES);
            Resources owner = new Resources();
            owner.add(pinned::close);
            owner.orClose(() -> {
                pinned.submit();
                pinned.drain();
                return Contender.requireWithin(whole.levelsOff(0, ByteSlice.of(pinned.lastTensor())), 0);
            });
            return new Worker() {
                @Override
                public void submit(byte[] record) {
                    pinned.submit();
                }

                @Override
                public void drain() {
                    pinned.drain();
                }

                @Override
                public Totals totals() {
                    return new Totals((double) pinned.bytesUploaded(), (double) pinned.bytesDownloaded(), 0);
                }

                @Override
                public void close() {
                    owner.close();
                }
            };
        };
    }
}
