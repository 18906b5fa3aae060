package io.tensorfeed.cuda.schedule;

import io.tensorfeed.cuda.driver.Kernel;
import io.tensorfeed.cuda.driver.Launch;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.plan.Arithmetic;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Rect;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every copy and launch that turns frames of one shape into their tensors, worked out once. Immutable.
 *
 * <p>A frame has one pinned and one device buffer, laid out alike: header, tables, staged rows, outputs, and on the
 * device alone the tensors that stay there, and scratch. Outputs are in the order of the chunks that make them, and hold no padding. The offsets mean
 * something only if {@link #deviceBytes} fits an {@code int}.
 */
public final class Schedule {
    /** The alignment of each part of a buffer. */
    public static final int ALIGNMENT = 256;

    private static final int TILE_ALIGNMENT = 16;

    /** A rectangle of a task, and the kernel that makes it. */
    private record Part(Kernel kernel, int task, Rect area) {}

    /** What runs once a chunk is on the device, and the bytes of the outputs that are then finished. */
    record Step(List<Launch> launches, int outputFrom, int outputBytes) {}

    private final List<TensorTask> tasks;
    private final @Nullable Staging staging;
    private final List<Step> steps = new ArrayList<>();
    private final List<Tile> tiles = new ArrayList<>();
    private final int[] rowTables;
    private final byte[] tables;
    private final long staged;
    private final long outputs;
    /** Where each tensor that stays on the device starts, from the outputs. */
    private final long[] kept;

    private long downloadedBytes;
    private final long scratch;
    private final long deviceBytes;

    private Schedule(List<TensorTask> tasks, boolean deep, @Nullable Staging staging, int planes) {
        this.tasks = tasks;
        this.staging = staging;
        kept = new long[tasks.size()];
        Tables writer = new Tables(tasks);
        rowTables = new int[planes];
        for (int plane = 0; staging != null && plane < planes; plane++) {
            rowTables[plane] = writer.add(staging.rowTable(plane));
        }
        long scratchBytes = 0;
        for (int index = 0; index < tasks.size(); index++) {
            writer.addTask(index, deep, (int) scratchBytes);
            scratchBytes += align(scratchBytes(tasks.get(index).plan(), deep), TILE_ALIGNMENT);
        }
        long outputBytes = staging == null
                ? addSteps(writer, 1, row -> 0)
                : addSteps(writer, staging.chunks(), staging::chunkCompleting);
        tables = writer.toBytes();
        staged = align(writer.end(), ALIGNMENT);
        outputs = align(staged + (staging == null ? 0 : staging.bytes()), ALIGNMENT);
        scratch = align(outputs + outputBytes, ALIGNMENT);
        deviceBytes = align(scratch + scratchBytes, ALIGNMENT);
    }

    /** For a frame on the heap, which is uploaded in chunks. */
    public static Schedule ofRaw(Raster raster, List<TensorTask> tasks, int chunkBytes) {
        return new Schedule(
                tasks, raster.sampling().isDeep(), new Staging(raster, tasks, chunkBytes), raster.planeCount());
    }

    /** For a frame that a decoder leaves on the device, whole. */
    public static Schedule ofDecoded(boolean deep, List<TensorTask> tasks) {
        return new Schedule(tasks, deep, null, 0);
    }

    public static long align(long bytes, int alignment) {
        return (bytes + alignment - 1) / alignment * alignment;
    }

    public long hostBytes() {
        return outputs + downloadedBytes;
    }

    public long deviceBytes() {
        return deviceBytes;
    }

    public long heapBytes() {
        long plans = tasks.stream().mapToLong(task -> task.plan().heapBytes()).sum();
        return tables.length
                + plans
                + 128L * (tiles.size() + steps.size())
                + (staging == null ? 0 : staging.heapBytes());
    }

    public List<Step> steps() {
        return steps;
    }

    int outputs() {
        return (int) outputs;
    }

    /** Where a raw frame's rows are once they are staged and uploaded. */
    public SurfaceLayout stagedSurface(Raster raster) {
        return new SurfaceLayout(
                raster,
                Arrays.stream(rowTables)
                        .mapToObj(table -> new SurfaceLayout.Placement(table, (int) staged, 0))
                        .toList());
    }

    public void writeTables(ByteBuffer host, SurfaceLayout surface) {
        Tables.writeHeader(host, surface, (int) outputs, (int) scratch);
        host.put(Tables.HEADER_BYTES, tables);
    }

    /** How many bytes of a raw frame are copied. */
    long stagedBytes() {
        return Objects.requireNonNull(staging).bytes();
    }

    /** Copies one of the equal pieces of what a step needs of a raw frame. */
    public void stage(int step, int piece, int pieces, RawFrame frame, ByteBuffer host) {
        Objects.requireNonNull(staging).copy(step, piece, pieces, frame, host, (int) staged);
    }

    /** The offset up to which the buffer is uploaded for a step. */
    int uploadEnd(int step) {
        return (int) (staged + (staging == null ? 0 : staging.start(step + 1)));
    }

    /** Puts the downloaded outputs into the tensors' buffers. */
    public void collect(ByteBuffer host, IntFunction<ByteSlice> tensors) {
        for (Tile tile : tiles) {
            tile.copyOut(host, (int) outputs, tasks.get(tile.task()).plan(), tensors.apply(tile.task()));
        }
    }

    /** Where a tensor that stays on the device starts in the frame's buffer. */
    public long offsetOf(int task) {
        return outputs + kept[task];
    }

    public static long scratchBytes(Plan plan, boolean deep) {
        int pixelBytes = plan.arithmetic(deep) == Arithmetic.FLOAT ? 3 * Float.BYTES : 4;
        return plan.hasTwoTaps()
                ? 0
                : (long) Bands.firstPassRows(plan) * plan.across().outputs() * pixelBytes;
    }

    /** Returns the bytes of all outputs. */
    private long addSteps(Tables writer, int chunks, IntUnaryOperator chunkCompletingRow) {

        List<List<Part>> partsByChunk =
                Stream.<List<Part>>generate(ArrayList::new).limit(chunks).toList();
        for (int index = 0; index < tasks.size(); index++) {
            TensorTask task = tasks.get(index);
            Kernel last = task.plan().hasTwoTaps() ? Kernel.FUSED : Kernel.DOWN;
            for (Bands.Band band : Bands.ofOutput(task, chunkCompletingRow)) {
                partsByChunk.get(band.chunk()).add(new Part(last, index, band.area()));
            }
            if (task.onDevice()) {
                for (Rect strip : Tile.padding(task.plan())) {
                    partsByChunk.get(0).add(new Part(Kernel.PAD, index, strip));
                }
            }
            if (last == Kernel.DOWN) {
                for (Bands.Band band : Bands.ofFirstPass(task, chunkCompletingRow)) {
                    partsByChunk.get(band.chunk()).add(new Part(Kernel.ACROSS, index, band.area()));
                }
            }
        }
        long allBytes = placeKept(partsByChunk);
        long end = 0;
        for (List<Part> parts : partsByChunk) {
            long start = end;
            // In the kernels' order, which has the first pass before the second.
            Map<Kernel, List<Tile>> byKernel = new EnumMap<>(Kernel.class);
            for (Part part : parts) {
                Plan plan = tasks.get(part.task).plan();
                Tile tile = tasks.get(part.task).onDevice()
                        ? Tile.inPlace(part.task, plan, part.area, (int) kept[part.task])
                        : Tile.packed(part.task, plan, part.area, (int) end);
                byKernel.computeIfAbsent(part.kernel, kernel -> new ArrayList<>())
                        .add(tile);
                if (downloadedBytes(part) > 0) {
                    tiles.add(tile);
                    end += downloadedBytes(part);
                }
            }
            List<Launch> launches = new ArrayList<>();
            byKernel.forEach((kernel, ofKernel) -> launches.addAll(writer.addTiles(kernel, ofKernel)));
            steps.add(new Step(launches, (int) start, (int) (end - start)));
        }
        return allBytes;
    }

    /** Puts the tensors that stay on the device after those that are downloaded, and returns the bytes of all. */
    private long placeKept(List<List<Part>> partsByChunk) {
        downloadedBytes = align(
                partsByChunk.stream()
                        .flatMap(List::stream)
                        .mapToLong(this::downloadedBytes)
                        .sum(),
                ALIGNMENT);
        long end = downloadedBytes;
        for (int index = 0; index < tasks.size(); index++) {
            if (tasks.get(index).onDevice()) {
                kept[index] = end;
                end += align(tasks.get(index).plan().tensorBytes(), ALIGNMENT);
            }
        }
        return end;
    }

    private long downloadedBytes(Part part) {
        TensorTask task = tasks.get(part.task);
        long bytes = (long) part.area.width()
                * part.area.height()
                * task.plan().pixelBytes()
                * task.plan().planes();
        return task.onDevice() || part.kernel == Kernel.ACROSS ? 0 : align(bytes, TILE_ALIGNMENT);
    }
}
