package io.tensorfeed.flink;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.settings.Slot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Finishes a frame only when the test says so, or when it is waited for. */
final class LatePipeline implements Pipeline {
    static final int DEPTH = 3;

    private final Deque<FrameInput> inFlight = new ArrayDeque<>();
    private Consumer<FrameResult> out;
    private int finished;
    Slot slot;
    RuntimeException failure;
    RuntimeException closeFailure;
    int drains;
    int closes;

    Pipeline open(Slot slot, Consumer<FrameResult> out) {
        failIfBroken();
        this.slot = slot;
        this.out = out;
        return this;
    }

    /** Lets the next poll deliver this many more. */
    void finish(int frames) {
        finished += frames;
    }

    @Override
    public void submit(FrameInput input) {
        failIfBroken();
        if (inFlight.size() == DEPTH) {
            deliver();
        }
        inFlight.add(input);
    }

    @Override
    public void poll() {
        failIfBroken();
        for (; finished > 0; finished--) {
            deliver();
        }
    }

    @Override
    public void drain() {
        failIfBroken();
        drains++;
        while (!inFlight.isEmpty()) {
            deliver();
        }
    }

    @Override
    public List<byte[]> saveStreams(int index, int count) {
        return List.of();
    }

    @Override
    public void restoreStreams(Iterable<byte[]> saved) {}

    @Override
    public EngineStats stats() {
        return new EngineStats(5, 6, 7, 8, 9, 10, 11, 12, 13);
    }

    @Override
    public void close() {
        closes++;
        if (closeFailure != null) {
            throw closeFailure;
        }
    }

    private void failIfBroken() {
        if (failure != null) {
            throw failure;
        }
    }

    private void deliver() {
        FrameInput.Parsed input = (FrameInput.Parsed) inFlight.remove();
        FrameEvent event = new FrameEvent(
                FrameEvent.KIND_FRAME,
                "cam",
                input.frame().sequence(),
                0L,
                null,
                Map.of(),
                null,
                FrameEvent.ACCEPTED,
                List.of(),
                List.of(),
                null,
                null,
                null,
                Map.of());
        out.accept(new FrameResult(event, List.of(), input.envelope()));
    }
}
