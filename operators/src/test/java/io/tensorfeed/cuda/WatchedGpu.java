package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.Driver;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.QueuedEngine;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** The real driver, with its memory poisoned or its work timed. Engines opened through it share one context. */
final class WatchedGpu implements AutoCloseable {
    /** A copy or a launch, with the GPU's own clock just before and after it. */
    record Timed(String kind, Event start, Event end) {}

    interface Around {
        Object call(Method method, Object[] arguments, Callable<Object> real) throws Exception;
    }

    final List<Timed> timeline = new ArrayList<>();

    private final Resources resources = new Resources();
    private final boolean timing;
    private final Context context;
    private final HostBuffer poison;
    private final SlotContexts contexts;

    /** Without timing it poisons: new buffers, and outputs on the device as soon as they are downloaded. */
    WatchedGpu(boolean timing) {
        this.timing = timing;
        context = SlotContexts.ofThisMachine().acquire(Slot.named("watched"), TestEngines.CONTEXT, resources);
        poison = resources.add(context.allocateHost(1 << 20));
        poison.bytes().put(0, poison(1 << 20));
        Context watched = watched(context);
        contexts = new SlotContexts(new Driver() {
            @Override
            public List<Integer> ordinals(List<Integer> indexes) {
                return List.of(0);
            }

            @Override
            public Context createContext(int ordinal, ContextKind kind) {
                return watched;
            }
        });
    }

    QueuedEngine open(GpuSettings settings) {
        return TestEngines.open(contexts, settings, Slot.named("slot"));
    }

    @Override
    public void close() {
        context.makeCurrent();
        resources.close();
    }

    private Context watched(Context real) {
        return proxy(Context.class, real, this::aroundContext);
    }

    private Object aroundContext(Method method, Object[] arguments, Callable<Object> real) throws Exception {
        Object made = method.getName().equals("close") ? null : real.call();
        if (made instanceof Context other) {
            return watched(other);
        }
        if (made instanceof GpuStream stream) {
            return proxy(
                    GpuStream.class,
                    stream,
                    (called, given, call) -> aroundStream(stream, called.getName(), given, call));
        }
        if (made instanceof DeviceBuffer buffer && !timing) {
            buffer.write(0, ByteSlice.of(poison(buffer.size())));
        } else if (made instanceof HostBuffer buffer && !timing) {
            buffer.bytes().put(0, poison(buffer.bytes().capacity()));
        }
        return made;
    }

    private Object aroundStream(GpuStream stream, String call, Object[] arguments, Callable<Object> real)
            throws Exception {
        if (timing && List.of("upload", "launch", "download").contains(call)) {
            Timed timed =
                    new Timed(call, resources.add(context.createEvent(true)), resources.add(context.createEvent(true)));
            timeline.add(timed);
            stream.record(timed.start);
            real.call();
            stream.record(timed.end);
            return null;
        }
        Object result = real.call();
        for (int done = 0; call.equals("download") && done < (int) arguments[4]; done += 1 << 20) {
            stream.upload(
                    poison,
                    0,
                    (DeviceBuffer) arguments[0],
                    (int) arguments[1] + done,
                    Math.min(1 << 20, (int) arguments[4] - done));
        }
        return result;
    }

    private static byte[] poison(int size) {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, SimulatedDriver.POISON);
        return bytes;
    }

    static <T> T proxy(Class<T> type, T real, Around around) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) -> around.call(method, arguments, () -> {
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw (Exception) e.getCause();
                    }
                })));
    }
}
