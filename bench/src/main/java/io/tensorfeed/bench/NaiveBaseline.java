package io.tensorfeed.bench;

import io.tensorfeed.cuda.SlotContexts;
import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.Kernel;
import io.tensorfeed.cuda.driver.Launch;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.schedule.Bands;
import io.tensorfeed.cuda.schedule.Schedule;
import io.tensorfeed.cuda.schedule.SurfaceLayout;
import io.tensorfeed.cuda.schedule.Tables;
import io.tensorfeed.cuda.schedule.Tile;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.layout.View;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.Planner;
import io.tensorfeed.plan.Selection;
import io.tensorfeed.plan.Target;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Slot;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The plain way to use a GPU, as a peer to compare the engine with. It copies a whole frame from the heap, runs the
 * engine's own kernels, and copies a whole tensor back, waiting at each step. It validates nothing, and all
 * else is done once, beforehand: each tensor goes straight into one record whose other fields are not written again.
 */
final class NaiveBaseline implements Worker {
    private final Context context;
    private final GpuStream stream;
    private final DeviceBuffer buffer;
    private final List<Launch> launches = new ArrayList<>();
    private final int frameOffset;
    private final int tensorOffset;
    private final ByteSlice tensor;
    private final Consumer<ByteSlice> done;
    private Totals totals = Totals.NONE;

    /** For a workload of raw frames. */
    NaiveBaseline(WorkloadData inputs, int thread, Consumer<ByteSlice> done, Resources owner)
            throws RejectedFrameException {
        this.done = done;
        Tensor template = inputs.expected().get(0);
        tensor = ConvertingWorkers.dataOf(new byte[TensorCodec.encodedSize(template)], template);
        Frame sample = inputs.frame("camera", 0).build();
        Work work = workOf(sample, inputs.workload().recipe());
        RawFrame layout = ((Surface.OnHost) work.surface()).frame();
        boolean deep = layout.raster().sampling().isDeep();
        TensorTask task = work.tasks().get(0);
        Plan plan = task.plan();
        Tables tables = new Tables(List.of(task));
        tables.addTask(0, deep, 0);

        Rect picture = new Rect(0, 0, plan.across().outputs(), plan.down().outputs());
        Tile tile = Tile.inPlace(0, plan, picture, 0);
        if (!plan.hasTwoTaps()) {
            Rect rows = new Rect(0, plan.down().first(0), picture.width(), Bands.firstPassRows(plan));
            launches.addAll(tables.addTiles(Kernel.ACROSS, List.of(Tile.packed(0, plan, rows, 0))));
        }
        launches.addAll(tables.addTiles(plan.hasTwoTaps() ? Kernel.FUSED : Kernel.DOWN, List.of(tile)));

        frameOffset = (int) Schedule.align(tables.end(), Schedule.ALIGNMENT);
        tensorOffset = (int) Schedule.align((long) frameOffset + sample.data().length(), Schedule.ALIGNMENT);
        int scratch = (int) Schedule.align((long) tensorOffset + plan.tensorBytes(), Schedule.ALIGNMENT);

        List<SurfaceLayout.Placement> planes = IntStream.range(
                        0, layout.raster().planeCount())
                .mapToObj(plane -> new SurfaceLayout.Placement(
                        0,
                        frameOffset + layout.rowStart(plane, 0) - sample.data().offset(),
                        layout.rowStart(plane, 1) - layout.rowStart(plane, 0)))
                .toList();
        ByteBuffer head = ByteBuffer.allocate(tables.end()).put(Tables.HEADER_BYTES, tables.toBytes());
        Tables.writeHeader(head, new SurfaceLayout(layout.raster(), planes), tensorOffset, scratch);

        // Green contexts take turns at copying from the heap, which would hold several of these workers back.
        context = SlotContexts.ofThisMachine().acquire(Slot.named("plain " + thread), ContextKind.PLAIN, owner);
        buffer = owner.add(context.allocateDevice(scratch + (int) Schedule.scratchBytes(plan, deep)));
        stream = owner.add(context.createStream());
        buffer.write(0, ByteSlice.of(head.array()));
        buffer.write(tensorOffset, TensorBuffers.fresh().claim(plan).buffer());
        owner.add(context::makeCurrent);
    }

    /**
     * The slot's context, which closing {@code owner} gives up. Memory is freed only in a context that is current, so a
     * worker adds {@link Context#makeCurrent} to its owner after all that it allocates.
     */
    static Context contextOf(Slot slot, Resources owner) {
        return SlotContexts.ofThisMachine().acquire(slot, GpuSettings.DEFAULT.context(), owner);
    }

    static Work workOf(Frame frame, Recipe recipe) throws RejectedFrameException {
        ValidFrame valid = new Validator(Limits.DEFAULT).validate(frame, picture -> {});
        return new Work(valid, List.of(taskOf(frame, valid.picture(), recipe)), null);
    }

    static TensorTask taskOf(Frame frame, View picture, Recipe recipe) throws RejectedFrameException {
        Target target = Selection.of(List.of(recipe), frame, picture).targets().get(0);
        return new Planner().task(picture, target);
    }

    @Override
    public void submit(byte[] record) throws UnreadableRecordException {
        Frame frame = FrameCodec.decode(record);
        context.makeCurrent();
        buffer.write(frameOffset, frame.data());
        launches.forEach(launch -> stream.launch(launch, buffer));
        stream.synchronize();
        buffer.read(tensorOffset, tensor);
        totals = totals.plus(new Totals(frame.data().length(), tensor.length(), 0));
        done.accept(tensor);
    }

    @Override
    public Totals totals() {
        return totals;
    }
}
