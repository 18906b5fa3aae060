package io.tensorfeed.convert;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.health.StatusSink;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.Status;
import io.tensorfeed.schemas.status.StreamStatus;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Prints the processor time that a look adds to a 1080p frame on the CPU backend. {@code tools/measure-health} runs it. */
public final class HealthCost implements StatusSink {
    private static final int ROUNDS = 400;

    private Supplier<Preview> preview;

    private HealthCost() {}

    public static void main(String[] args) {
        HealthCost sink = new HealthCost();
        Rig rig = new Rig(
                ConverterSettings.of(Recipe.builder("yolo").preset(Preset.YOLO).build()), new CpuEngine());
        rig.converter.monitor().start(sink);
        Frame.Builder frame = Frame.builder("cam", 0, "nv12", 1920, 1080).data(Rig.noise(1, 1920 * 1080 * 3 / 2));
        long[][] nanos = new long[3][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            rig.nowMillis += Status.PERIOD.toMillis();
            nanos[0][round] = timeOf(() -> rig.send(frame));
            nanos[1][round] = timeOf(() -> rig.send(frame));
            nanos[2][round] = timeOf(sink.preview::get);
            rig.results.clear();
        }
        System.out.printf(
                "median ms: frame with a look %.2f, without %.2f, preview %.2f%n",
                medianMillis(nanos[0]), medianMillis(nanos[1]), medianMillis(nanos[2]));
    }

    private static long timeOf(Runnable work) {
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        work.run();
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
    }

    private static double medianMillis(long[] nanos) {
        Arrays.sort(nanos);
        return nanos[nanos.length / 2] / 1e6;
    }

    @Override
    public void show(String streamId, Supplier<Preview> preview) {
        this.preview = preview;
    }

    @Override
    public void report(SlotStatus slot, List<StreamStatus> streams) {
        throw new AssertionError("only the operator reports");
    }

    @Override
    public void close() {}
}
