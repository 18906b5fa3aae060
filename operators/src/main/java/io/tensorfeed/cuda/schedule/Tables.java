package io.tensorfeed.cuda.schedule;

import io.tensorfeed.cuda.driver.Kernel;
import io.tensorfeed.cuda.driver.Launch;
import io.tensorfeed.layout.Component;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.Sampling;
import io.tensorfeed.layout.View;
import io.tensorfeed.layout.YuvMatrix;
import io.tensorfeed.plan.Arithmetic;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.Taps;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.plan.ValueTable;
import io.tensorfeed.recipe.Values;
import io.tensorfeed.schemas.Rect;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;

/** Builds what the kernels read at the start of a frame's buffer: the structs of {@code tables.cuh}, field by field. */
@SuppressWarnings("EnumOrdinal") // The kernels know constants by ordinal, and a test holds the two lists together.
public final class Tables {
    /** Left for the header, which is written for each frame. */
    public static final int HEADER_BYTES = 256;

    /** The first multiple of 8 after the header's 33 words. */
    private static final int ORIGIN_FIELD = 136;

    private final List<TensorTask> tasks;
    private final int[] taskOffsets;
    private final IdentityHashMap<Object, Integer> shared = new IdentityHashMap<>();
    private int[] words = new int[4096];
    private int count;

    public Tables(List<TensorTask> tasks) {
        this.tasks = tasks;
        this.taskOffsets = new int[tasks.size()];
    }

    public static void writeHeader(ByteBuffer buffer, SurfaceLayout surface, int outputs, int scratch) {
        Raster raster = surface.raster();
        Sampling sampling = raster.sampling();
        YuvMatrix matrix = raster.matrix();
        buffer.duplicate().order(ByteOrder.LITTLE_ENDIAN).putLong(ORIGIN_FIELD, surface.origin());
        IntBuffer header =
                buffer.slice(0, HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        header.put(outputs).put(scratch);
        header.put(sampling.family().ordinal())
                .put(sampling.packing().ordinal())
                .put(sampling.bits());
        header.put(raster.width()).put(raster.height()).put(sampling.redSite());
        header.put(matrix.lumaFloor()).put(matrix.lumaZero()).put(matrix.luma());
        header.put(matrix.redV()).put(matrix.greenU()).put(matrix.greenV()).put(matrix.blueU());
        for (Component component : sampling.components()) {
            SurfaceLayout.Placement plane = surface.planes().get(component.plane());
            header.put(plane.rowTable()).put(plane.base() + component.offset()).put(plane.pitch());
            header.put(component.step()).put(component.shiftX()).put(component.shiftY());
        }
    }

    /** Appends the words, and returns their offset in the buffer. */
    int add(int... values) {
        int offset = end();
        if (count + values.length > words.length) {
            words = Arrays.copyOf(words, 2 * (count + values.length));
        }
        System.arraycopy(values, 0, words, count, values.length);
        count += values.length;
        return offset;
    }

    /** Describes a task, with its taps and values. It must come before its tiles. */
    public void addTask(int index, boolean deep, int scratch) {
        Plan plan = tasks.get(index).plan();
        View view = tasks.get(index).view();
        Values values = plan.values();
        Arithmetic arithmetic = plan.arithmetic(deep);
        int channels = values.channels().count();
        int across = shared.computeIfAbsent(plan.across(), taps -> addTaps(plan.across(), arithmetic));
        int down = shared.computeIfAbsent(plan.down(), taps -> addTaps(plan.down(), arithmetic));
        int valueTable = shared.computeIfAbsent(
                plan.table(),
                table -> add(IntStream.range(0, channels * ValueTable.LEVELS)
                        .map(entry -> plan.table().lookUp(entry / ValueTable.LEVELS, entry % ValueTable.LEVELS))
                        .toArray()));
        taskOffsets[index] = add(view.transposed() ? 1 : 0);
        add(view.across().origin(), view.across().step(), across, plan.across().stride());
        add(view.down().origin(), view.down().step(), down, plan.down().stride());
        add(arithmetic.ordinal(), values.channels().ordinal(), values.dtype().ordinal(), valueTable);
        add(Float.floatToRawIntBits(values.divisor()));
        for (List<Float> perChannel : List.of(values.mean(), values.std())) {
            add(IntStream.range(0, 3)
                    .map(channel -> Float.floatToRawIntBits(perChannel.get(channel % channels)))
                    .toArray());
        }
        add(scratch, plan.down().first(0), plan.across().outputs());
        add(IntStream.range(0, 3)
                .map(channel -> plan.table().padding(channel % channels))
                .toArray());
    }

    /** Lists the tiles, and returns the launches that make them. */
    public List<Launch> addTiles(Kernel kernel, List<Tile> tiles) {
        List<Launch> launches = new ArrayList<>();
        for (int from = 0; from < tiles.size(); from += Launch.MAX_COUNT) {
            List<Tile> part = tiles.subList(from, Math.min(tiles.size(), from + Launch.MAX_COUNT));
            int offset = end();
            int width = 0;
            int height = 0;
            for (Tile tile : part) {
                Rect area = tile.area();
                add(taskOffsets[tile.task()], area.x(), area.y(), area.width(), area.height());
                add(
                        tile.out(),
                        tile.channelBytes(),
                        tile.rowBytes(),
                        tasks.get(tile.task()).plan().pixelBytes());
                width = Math.max(width, area.width());
                height = Math.max(height, area.height());
            }
            launches.add(new Launch(kernel, offset, part.size(), width, height));
        }
        return launches;
    }

    /** The offset of the first byte after the tables. */
    public int end() {
        return HEADER_BYTES + Math.multiplyExact(count, Integer.BYTES);
    }

    /** What goes after the header. */
    public byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(count * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(words, 0, count);
        return bytes.array();
    }

    private int addTaps(Taps taps, Arithmetic arithmetic) {
        int[] table = new int[taps.outputs() * (taps.stride() + 2)];
        int at = 0;
        for (int output = 0; output < taps.outputs(); output++) {
            table[at++] = taps.first(output);
            table[at++] = taps.length(output);
            for (int tap = 0; tap < taps.stride(); tap++) {
                table[at++] = arithmetic == Arithmetic.FLOAT
                        ? Float.floatToRawIntBits(taps.exact(output, tap))
                        : taps.fixed(output, tap);
            }
        }
        return add(table);
    }
}
