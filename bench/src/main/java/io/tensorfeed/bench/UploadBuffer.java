package io.tensorfeed.bench;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.model.BatchBuffer;
import io.tensorfeed.model.ModelInput;
import io.tensorfeed.schemas.ByteSlice;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers tensors from the heap on the device. Each goes up from pinned memory while the next is copied there. */
final class UploadBuffer implements BatchBuffer {
    private record Room(HostBuffer host, DeviceBuffer device, GpuStream stream) {}

    private final Context context;
    private final Resources held = new Resources();
    private @Nullable Room room;

    UploadBuffer(Context context) {
        this.context = context;
    }

    @Override
    public boolean reserve(int count, long bytesEach) {
        // Each run of the model leaves another context current.
        context.makeCurrent();
        int bytes = Math.toIntExact(count * bytesEach);
        if (room == null || room.device.size() < bytes) {
            held.close();
            room = new Room(
                    held.add(context.allocateHost(bytes)),
                    held.add(context.allocateDevice(bytes)),
                    held.add(context.createStream()));
        }
        return true;
    }

    @Override
    public void copy(int index, ModelInput input) {
        Room to = Objects.requireNonNull(room);
        ByteSlice data = ((ModelInput.OnHost) input).data();
        int at = index * data.length();
        to.host.bytes().put(at, data.array(), data.offset(), data.length());
        to.stream.upload(to.host, at, to.device, at, data.length());
    }

    @Override
    public long address() {
        Objects.requireNonNull(room).stream.synchronize();
        return room.device.address();
    }

    @Override
    public void close() {
        context.makeCurrent();
        held.close();
    }
}
