package io.tensorfeed.cuda;

import io.tensorfeed.cpu.PixelReader;
import io.tensorfeed.cuda.driver.Kernel;
import io.tensorfeed.cuda.driver.Launch;
import io.tensorfeed.layout.Component;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Packing;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.Sampling;
import io.tensorfeed.layout.YuvMatrix;
import io.tensorfeed.plan.Arithmetic;
import io.tensorfeed.plan.ValueTable;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Does what the kernels do, from the same bytes of the device buffer, so that a wrong table gives a wrong tensor. */
final class SimulatedKernels {
    private final ByteBuffer memory;
    private final int outputs;
    private final int scratch;
    private final boolean deep;
    private final PixelReader reader;
    private int task;

    private SimulatedKernels(byte[] buffer) {
        memory = ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN);
        outputs = word(0, 0);
        scratch = word(0, 1);
        deep = word(0, 4) > 8;
        // The simulated decoder makes only full-size chroma, which needs no interpolation.
        Family family = Family.values()[word(0, 2)] == Family.JPEG_PLANES ? Family.YUV : Family.values()[word(0, 2)];
        List<Component> components = IntStream.range(0, family == Family.GRAY || family == Family.BAYER ? 1 : 3)
                .mapToObj(index -> new Component(
                        index, 0, word(0, 18 + 6 * index), word(0, 19 + 6 * index), word(0, 20 + 6 * index)))
                .toList();
        Sampling sampling =
                new Sampling(family, Packing.values()[word(0, 3)], word(0, 4), List.of(), components, word(0, 7));
        YuvMatrix matrix =
                new YuvMatrix(word(0, 8), word(0, 9), word(0, 10), word(0, 11), word(0, 12), word(0, 13), word(0, 14));
        reader = new PixelReader(new Raster(sampling, matrix, word(0, 5), word(0, 6)), buffer, (index, row) -> {
            int table = word(0, 15 + 6 * index);
            return word(0, 16 + 6 * index) + (table == 0 ? row * word(0, 17 + 6 * index) : word(table, row));
        });
    }

    /** The scan filter is left to answer "not proved", as it always may. */
    static void run(Launch launch, byte[] buffer) {
        if (launch.kernel() != Kernel.SCAN_FILTER) {
            SimulatedKernels kernels = new SimulatedKernels(buffer);
            for (int index = 0; index < launch.count(); index++) {
                kernels.tile(launch, launch.offset() + 36 * index);
            }
        }
    }

    private int word(int struct, int field) {
        return memory.getInt(struct + 4 * field);
    }

    private void tile(Launch launch, int tile) {
        task = word(tile, 0);
        for (int row = 0; row < Math.min(launch.height(), word(tile, 4)); row++) {
            for (int column = 0; column < Math.min(launch.width(), word(tile, 3)); column++) {
                for (int channel = 0; channel < Channels.values()[word(task, 10)].count(); channel++) {
                    int out = outputs
                            + word(tile, 5)
                            + channel * word(tile, 6)
                            + row * word(tile, 7)
                            + column * word(tile, 8);
                    element(launch.kernel(), word(tile, 1) + column, word(tile, 2) + row, channel, out);
                }
            }
        }
    }

    private void element(Kernel kernel, int x, int y, int channel, int out) {
        if (kernel == Kernel.PAD) {
            store(word(task, 23 + channel), out);
            return;
        }
        boolean floats = arithmetic() == Arithmetic.FLOAT;
        IntUnaryOperator cell = row -> scratch
                + word(task, 20)
                + ((row - word(task, 21)) * word(task, 22) + x) * (floats ? 12 : 4)
                + channel * (floats ? 4 : 1);
        Line across = v -> resample(true, x, u -> level(u, v, channel));
        if (kernel == Kernel.ACROSS && floats) {
            memory.putFloat(cell.applyAsInt(y), across.at(y));
        } else if (kernel == Kernel.ACROSS) {
            memory.put(cell.applyAsInt(y), (byte) across.at(y));
        } else {
            Line stored = v -> floats ? memory.getFloat(cell.applyAsInt(v)) : memory.get(cell.applyAsInt(v)) & 0xff;
            float level = Math.max(0, Math.min(255, resample(false, y, kernel == Kernel.FUSED ? across : stored)));
            int bits = deep ? deepBits(level, channel) : word(word(task, 12), 256 * channel + (int) Math.rint(level));
            store(bits, out);
        }
    }

    private void store(int bits, int out) {
        for (int at = 0; at < Dtype.values()[word(task, 11)].bytes(); at++) {
            memory.put(out + at, (byte) (bits >> (8 * at)));
        }
    }

    private interface Line {
        float at(int position);
    }

    private Arithmetic arithmetic() {
        return Arithmetic.values()[word(task, 9)];
    }

    private float resample(boolean across, int output, Line line) {
        int taps = word(task, across ? 3 : 7) + 4 * output * (word(task, across ? 4 : 8) + 2);
        int first = word(taps, 0);
        int count = word(taps, 1);
        if (arithmetic() == Arithmetic.OPENCV) {
            int near = (int) line.at(first) * word(taps, 2);
            int far = (int) line.at(first + count - 1) * word(taps, 3);
            return across ? (near + far) >> 4 : ((near >> 16) + (far >> 16) + 2) >> 2;
        }
        float sum = 0;
        int fixed = 1 << 21;
        for (int tap = 0; tap < count; tap++) {
            float level = line.at(first + tap);
            sum += level * Float.intBitsToFloat(word(taps, 2 + tap));
            fixed += (int) level * word(taps, 2 + tap);
        }
        return arithmetic() == Arithmetic.FLOAT ? sum : Math.max(0, Math.min(255, fixed >> 22));
    }

    private float level(int u, int v, int channel) {
        int across = word(task, 1) + u * word(task, 2);
        int down = word(task, 5) + v * word(task, 6);
        int x = word(task, 0) == 1 ? down : across;
        int y = word(task, 0) == 1 ? across : down;
        Channels channels = Channels.values()[word(task, 10)];
        if (deep) {
            float[] levels = new float[3];
            reader.readDeep(x, y, channels, levels);
            return levels[channel];
        }
        int[] levels = new int[3];
        reader.read(x, y, channels, levels);
        return levels[channel];
    }

    private int deepBits(float level, int channel) {
        float value = (level / memory.getFloat(task + 4 * 13) - memory.getFloat(task + 4 * (14 + channel)))
                / memory.getFloat(task + 4 * (17 + channel));
        return ValueTable.encode(Dtype.values()[word(task, 11)], value);
    }
}
