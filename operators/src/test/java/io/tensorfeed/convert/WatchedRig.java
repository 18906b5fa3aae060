package io.tensorfeed.convert;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.health.StatusSink;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.StreamStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A rig whose converter takes looks, as the job's does. */
final class WatchedRig implements StatusSink {
    final Rig rig;
    final List<Preview> previews = new ArrayList<>();

    WatchedRig(ConverterSettings settings) {
        rig = new Rig(settings, new CpuEngine());
        rig.converter.monitor().start(this);
    }

    /** Another converter, at the same time and offset, with this one's saved state. */
    WatchedRig restored(ConverterSettings settings) throws IOException {
        rig.converter.settle();
        return restored(settings, rig.converter.saveStreams(0, 1));
    }

    WatchedRig restored(ConverterSettings settings, List<byte[]> saved) throws IOException {
        WatchedRig next = new WatchedRig(settings);
        next.rig.nowMillis = rig.nowMillis;
        next.rig.offset = rig.offset;
        next.rig.converter.monitor().start(next);
        next.rig.converter.restoreStreams(saved);
        next.rig.results.addAll(rig.results);
        return next;
    }

    List<StreamStatus> streams() {
        return rig.converter.monitor().report().streams();
    }

    /** Each stream event's code, with a minus before that of a fault that has ended. */
    List<String> news() {
        return rig.results.stream()
                .map(FrameResult::event)
                .filter(event -> event.kind().equals(FrameEvent.KIND_STREAM))
                .map(event -> event.attributes().isEmpty()
                        ? event.findings().get(0).code()
                        : "-" + event.attributes().get("tensorfeed.ended"))
                .toList();
    }

    @Override
    public void show(String streamId, Supplier<Preview> preview) {
        previews.add(preview.get());
    }

    @Override
    public void report(SlotStatus slot, List<StreamStatus> streams) {
        throw new AssertionError("only the operator reports");
    }

    @Override
    public void close() {}
}
