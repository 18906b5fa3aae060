package io.tensorfeed.cuda.schedule;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.Launch;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.engine.Micros;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Runs schedules on three streams, for uploads, kernels and downloads. Events order a chunk's three stages, so
 * stages of different chunks and frames overlap each other and the host's staging.
 *
 * <p>A frame of one chunk has nothing to overlap within itself. It takes one of the streams, each in its turn, which
 * spares it half of its calls to the driver. Frames may therefore finish in any order.
 */
public final class ScheduleRunner {
    /** How the stages follow each other. */
    public enum Mode {
        OVERLAPPED,
        /** On one stream, for the benchmark to compare with. */
        SERIAL,
        /** The host waits after each, so that an error shows in the stage that caused it. */
        STEPWISE
    }

    /** Copies what a step needs into the buffer set's pinned buffer. */
    @FunctionalInterface
    public interface Stager {
        void stage(int step);
    }

    /** The streams of a frame's stages. */
    private record Route(GpuStream uploads, GpuStream kernels, GpuStream downloads) {
        Route(GpuStream only) {
            this(only, only, only);
        }
    }

    private final Mode mode;
    private final Traffic traffic;
    private final Route forChunks;
    private final Queue<Route> forWholeFrames = new ArrayDeque<>();

    /** One of each serves every chunk, since a stream waits for an event as it was recorded at the time. */
    private final Event uploaded;

    private final Event computed;

    private @Nullable String place;

    /** When {@code owner} closes, it first waits for all work, so what it owned before this can then be freed. */
    public ScheduleRunner(Context context, Mode mode, Traffic traffic, Resources owner) {
        this.mode = mode;
        this.traffic = traffic;
        GpuStream first = owner.add(context.createStream());
        forChunks = mode == Mode.SERIAL
                ? new Route(first)
                : new Route(first, owner.add(context.createStream()), owner.add(context.createStream()));
        uploaded = owner.add(context.createEvent(false));
        computed = owner.add(context.createEvent(false));
        for (GpuStream stream : List.of(forChunks.uploads, forChunks.kernels, forChunks.downloads)) {
            forWholeFrames.add(new Route(stream));
            owner.add(stream::synchronize);
        }
    }

    /**
     * Queues all of a frame's work. The buffer set's {@code done} completes after the last of it.
     *
     * @param after what the work must wait for, if anything
     * @param timings gets the microseconds of each stage, where the host waits for them
     */
    public void run(
            Schedule schedule, FrameBuffers buffers, @Nullable Event after, Stager stager, Map<String, Long> timings) {
        Route route = routeFor(schedule);
        if (after != null) {
            route.uploads.waitFor(after);
        }
        int sent = 0;
        for (int index = 0; index < schedule.steps().size(); index++) {
            Schedule.Step step = schedule.steps().get(index);
            stager.stage(index);
            int ready = schedule.uploadEnd(index);
            long start = begin("upload", index, schedule);
            route.uploads.upload(buffers.host(), sent, buffers.device(), sent, ready - sent);
            traffic.uploaded(ready - sent);
            sent = ready;
            end("upload", route.uploads, start, timings);

            start = begin("kernel", index, schedule);
            order(route.uploads, uploaded, route.kernels);
            for (Launch launch : step.launches()) {
                route.kernels.launch(launch, buffers.device());
            }
            end("kernel", route.kernels, start, timings);

            start = begin("download", index, schedule);
            order(route.kernels, computed, route.downloads);
            if (step.outputBytes() > 0) {
                int from = schedule.outputs() + step.outputFrom();
                route.downloads.download(buffers.device(), from, buffers.host(), from, step.outputBytes());
                traffic.downloaded(step.outputBytes());
            }
            end("download", route.downloads, start, timings);
        }
        route.downloads.record(buffers.done());
    }

    /** The stage that {@link #run} was in when it threw. Known only where the host waits after each. */
    @Nullable
    public String place() {
        return place;
    }

    private Route routeFor(Schedule schedule) {
        if (schedule.steps().size() > 1) {
            return forChunks;
        }
        Route next = forWholeFrames.remove();
        forWholeFrames.add(next);
        return next;
    }

    private static void order(GpuStream earlier, Event event, GpuStream later) {
        if (!earlier.equals(later)) {
            earlier.record(event);
            later.waitFor(event);
        }
    }

    private long begin(String stage, int chunk, Schedule schedule) {
        if (mode != Mode.STEPWISE) {
            return 0;
        }
        place = "the " + stage + " of chunk " + (chunk + 1) + " of "
                + schedule.steps().size();
        return System.nanoTime();
    }

    private void end(String stage, GpuStream stream, long start, Map<String, Long> timings) {
        if (mode == Mode.STEPWISE) {
            stream.synchronize();
            timings.merge(stage, Micros.since(start), Long::sum);
            place = null;
        }
    }
}
