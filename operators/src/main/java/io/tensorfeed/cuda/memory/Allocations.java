package io.tensorfeed.cuda.memory;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resource;
import io.tensorfeed.cuda.driver.Resources;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The buffers that one pool has from the driver, within its cap. Its pool's lock guards it. */
final class Allocations implements Resource {
    private final Context context;
    private final long cap;
    private final Map<FrameBuffers, BufferPool.Kind> all = new LinkedHashMap<>();
    private String shortage = "";
    private long made;
    private long hostBytes;
    private long deviceBytes;

    Allocations(Context context, long cap) {
        this.context = context;
        this.cap = cap;
    }

    /** Each set of buffers with its kind. */
    Map<FrameBuffers, BufferPool.Kind> all() {
        return all;
    }

    /** What the driver last said when it had no room. */
    String shortage() {
        return shortage;
    }

    /** Returns null where the cap or the driver has no room. */
    @Nullable
    FrameBuffers tryAllocate(BufferPool.Kind kind, long host, long device) {
        if (host + hostBytes > cap || device + deviceBytes > cap) {
            return null;
        }
        try {
            FrameBuffers buffers = FrameBuffers.allocate(context, made + 1, (int) host, (int) device);
            all.put(buffers, kind);
            made++;
            hostBytes += host;
            deviceBytes += device;
            return buffers;
        } catch (OutOfGpuMemoryException e) {
            shortage = String.valueOf(e.getMessage());
            return null;
        }
    }

    void free(FrameBuffers buffers) {
        all.remove(buffers);
        hostBytes -= buffers.hostBytes();
        deviceBytes -= buffers.device().size();
        buffers.close();
    }

    BufferPool.Usage usage(int idle, long uses) {
        return new BufferPool.Usage(hostBytes, deviceBytes, all.size(), all.size() - idle, made, uses);
    }

    @Override
    public void close() {
        Resources resources = new Resources();
        all.keySet().forEach(buffers -> resources.add(() -> free(buffers)));
        resources.close();
    }
}
