package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.Resources;

/** The buffers of one frame in flight. They are that frame's until {@code done} is complete and its tensors are out. */
record Lane(HostBuffer host, DeviceBuffer device, Event done, Resources resources) {
    static Lane allocate(Context context, int hostBytes, int deviceBytes) {
        Resources resources = new Resources();
        return resources.orClose(() -> new Lane(
                resources.add(context.allocateHost(hostBytes)),
                resources.add(context.allocateDevice(deviceBytes)),
                resources.add(context.createEvent(false)),
                resources));
    }

    int hostBytes() {
        return host.bytes().capacity();
    }
}
