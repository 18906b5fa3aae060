package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.Launch;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.layout.ValidFrame;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Runs schedules on three streams, for uploads, kernels and downloads. Events order a chunk's three stages, and
 * nothing else is ordered, so stages of different chunks and frames overlap each other and the host's staging.
 */
final class Conveyor {
    private final GpuStream uploads;
    private final GpuStream kernels;
    private final GpuStream downloads;

    /** One of each serves every chunk, since a stream waits for an event as it was recorded at the time. */
    private final Event uploaded;

    private final Event computed;

    /** When {@code owner} closes, it first waits for all work, so what it owned before this can then be freed. */
    Conveyor(Context context, Resources owner) {
        uploads = owner.add(context.createStream());
        kernels = owner.add(context.createStream());
        downloads = owner.add(context.createStream());
        uploaded = owner.add(context.createEvent(false));
        computed = owner.add(context.createEvent(false));
        for (GpuStream stream : List.of(uploads, kernels, downloads)) {
            owner.add(stream::synchronize);
        }
    }

    /** Queues all of a frame's work. The lane's {@code done} completes after the last of it. */
    void run(Schedule schedule, ValidFrame frame, Surface surface, Lane lane) {
        ByteBuffer host = lane.host().bytes();
        schedule.writeTables(host, surface);
        int sent = 0;
        for (int index = 0; index < schedule.steps().size(); index++) {
            Schedule.Step step = schedule.steps().get(index);
            int ready = schedule.stage(index, frame, host);
            uploads.upload(lane.host(), sent, lane.device(), sent, ready - sent);
            sent = ready;
            uploads.record(uploaded);

            kernels.waitFor(uploaded);
            for (Launch launch : step.launches()) {
                kernels.launch(launch, lane.device());
            }
            kernels.record(computed);

            downloads.waitFor(computed);
            if (step.outputBytes() > 0) {
                int from = schedule.outputs() + step.outputFrom();
                downloads.download(lane.device(), from, lane.host(), from, step.outputBytes());
            }
        }
        downloads.record(lane.done());
    }
}
