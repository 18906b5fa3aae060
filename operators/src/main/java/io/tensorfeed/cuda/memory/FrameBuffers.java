package io.tensorfeed.cuda.memory;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.Resource;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.schemas.Source;
import org.jspecify.annotations.Nullable;

/** The buffers of one frame in flight. They are that frame's until {@code done} is complete and its tensors are out. */
public final class FrameBuffers implements Resource {
    private final Resources resources;
    private final HostBuffer host;
    private final DeviceBuffer device;
    private final Event done;
    private final long number;
    private long generation;
    private long lastUse;
    private @Nullable Source source;

    private FrameBuffers(Context context, long number, int hostBytes, int deviceBytes, Resources resources) {
        this.resources = resources;
        this.number = number;
        host = resources.add(context.allocateHost(hostBytes));
        device = resources.add(context.allocateDevice(deviceBytes));
        done = resources.add(context.createEvent(false));
    }

    public static FrameBuffers allocate(Context context, long number, int hostBytes, int deviceBytes) {
        Resources resources = new Resources();
        return resources.orClose(() -> new FrameBuffers(context, number, hostBytes, deviceBytes, resources));
    }

    public HostBuffer host() {
        return host;
    }

    public DeviceBuffer device() {
        return device;
    }

    public Event done() {
        return done;
    }

    int hostBytes() {
        return host.bytes().capacity();
    }

    /** Counts one more frame as having had these buffers. {@code use} is that frame's number in the pool. */
    void nextGeneration(long use) {
        generation++;
        lastUse = use;
    }

    /** Notes where their present frame came from, to name it should the device fail. */
    public void serve(@Nullable Source frame) {
        source = frame;
    }

    public @Nullable Source source() {
        return source;
    }

    long lastUse() {
        return lastUse;
    }

    @Override
    public void close() {
        resources.close();
    }

    @Override
    public String toString() {
        return "buffer " + number + ", generation " + generation;
    }
}
