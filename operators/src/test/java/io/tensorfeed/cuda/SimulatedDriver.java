package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.Driver;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.JpegDecoder;
import io.tensorfeed.cuda.driver.JpegEncoder;
import io.tensorfeed.cuda.driver.Launch;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resource;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.settings.ContextKind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A test double that does queued work late, in a random order that streams and events allow, and notes every misuse:
 * memory written or freed while work on it is pending, a second release, a leak, a call outside its context.
 */
final class SimulatedDriver implements Driver {
    static final byte POISON = (byte) 0xa5;

    final List<String> misuses = new ArrayList<>();
    final Set<Object> live = Collections.newSetFromMap(new IdentityHashMap<>());
    final List<Integer> contextOrdinals = new ArrayList<>();
    Supplier<List<JpegDecoder>> decoders = List::of;
    int gpus = 1;
    long deviceRoom = Long.MAX_VALUE;

    /** What other programs hold of the room. */
    volatile long othersBytes;

    /** The room that must be free for a context to be made. */
    long contextBytes;

    volatile boolean refusesStreams;

    /** The number of the call that fails, and how; later ones fail too if the device is lost. */
    int failingCall = -1;

    RuntimeException failure;

    /** Makes the simulation break the rules itself, to show that the tests would notice. */
    boolean ignoresWaits;

    int calls;
    long uploadedBytes;
    long downloadedBytes;
    int uploads;
    long deviceBytes;
    long mostDeviceBytes;

    private final List<Memory> memories = new ArrayList<>();
    private final Random random;
    private final List<SimulatedStream> streams = new ArrayList<>();
    private final ThreadLocal<Context> current = new ThreadLocal<>();
    private double eagerness;

    SimulatedDriver(long seed) {
        random = new Random(seed);
        eagerness = random.nextBoolean() ? 0 : random.nextDouble() * 0.6;
    }

    /** One that does no work until something waits for it. */
    static SimulatedDriver lazy() {
        SimulatedDriver driver = new SimulatedDriver(0);
        driver.eagerness = 0;
        return driver;
    }

    @Override
    public List<Integer> ordinals(List<Integer> indexes) {
        return indexes.isEmpty() ? IntStream.range(0, gpus).boxed().toList() : indexes;
    }

    @Override
    public synchronized Context createContext(int ordinal, ContextKind kind) {
        if (deviceBytes + contextBytes > deviceRoom) {
            throw new OutOfGpuMemoryException("no room");
        }
        Context context = new SimulatedContext();
        contextOrdinals.add(ordinal);
        live.add(context);
        current.set(context);
        return context;
    }

    synchronized void assertClean() {
        assertThat(misuses).isEmpty();
        assertThat(live).as("leaked").isEmpty();
    }

    private synchronized void misuse(boolean happened, String what) {
        if (happened) {
            misuses.add(what);
        }
    }

    private synchronized <T> T call(Context context, Supplier<T> body) {
        misuse(current.get() != context, "a call outside its context");
        if (calls++ == failingCall || (failure instanceof FatalDeviceException && calls > failingCall)) {
            throw failure instanceof FatalDeviceException ? new FatalDeviceException(failure.getMessage()) : failure;
        }
        boolean ran = true;
        while (ran && random.nextDouble() < eagerness) {
            ran = runOne(operation -> true);
        }
        return body.get();
    }

    private boolean runOne(Predicate<Operation> wanted) {
        List<SimulatedStream> ready = streams.stream()
                .filter(stream ->
                        !stream.queue.isEmpty() && stream.queue.peek().isReady() && wanted.test(stream.queue.peek()))
                .toList();
        if (!ready.isEmpty()) {
            Operation operation = ready.get(random.nextInt(ready.size())).queue.remove();
            operation.action.run();
            operation.done = true;
            operation.uses.forEach(memory -> memory.pending--);
        }
        return !ready.isEmpty();
    }

    /** Does only the work that {@code last} depends on, and leaves the rest for later. */
    private synchronized void finish(Operation last) {
        Set<Operation> needed = new HashSet<>();
        Deque<Operation> toVisit = new ArrayDeque<>(last == null ? List.of() : List.of(last));
        while (!toVisit.isEmpty()) {
            Operation operation = toVisit.pop();
            if (!operation.done && needed.add(operation)) {
                toVisit.addAll(operation.after);
            }
        }
        needed.forEach(unused -> runOne(needed::contains));
    }

    private static final class Operation {
        final List<Operation> after = new ArrayList<>();
        List<Memory> uses;
        Runnable action;
        boolean done;

        boolean isReady() {
            return after.stream().allMatch(earlier -> earlier.done);
        }
    }

    private abstract class Owned implements Resource {
        final Context context;

        Owned(Context context) {
            this.context = context;
            live.add(this);
        }

        void use(Runnable body) {
            call(context, () -> {
                misuse(!live.contains(this), "use after release");
                body.run();
                return this;
            });
        }

        @Override
        public void close() {
            synchronized (SimulatedDriver.this) {
                misuse(!live.remove(this), "a second release");
                misuse(!live.contains(context), "a release after the context's");
                misuse(current.get() != context, "a release outside its context");
            }
        }
    }

    /** Serves as either kind of buffer. */
    final class Memory extends Owned implements HostBuffer, DeviceBuffer {
        final byte[] array;
        private final int countedBytes;
        private final int number = memories.size();
        private int pending;

        Memory(Context context, int size, boolean onDevice) {
            super(context);
            memories.add(this);
            array = new byte[size];
            Arrays.fill(array, POISON);
            countedBytes = onDevice ? size : 0;
            deviceBytes += countedBytes;
            mostDeviceBytes = Math.max(mostDeviceBytes, deviceBytes);
        }

        @Override
        public ByteBuffer bytes() {
            synchronized (SimulatedDriver.this) {
                misuse(!live.contains(this), "use after release");
            }
            return ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
        }

        @Override
        public long address() {
            return (long) number << 32;
        }

        @Override
        public int size() {
            return array.length;
        }

        @Override
        public void write(int offset, ByteSlice source) {
            use(() -> {
                misuse(pending > 0, "a synchronous write under pending work");
                System.arraycopy(source.array(), source.offset(), array, offset, source.length());
            });
        }

        @Override
        public void read(int offset, ByteSlice target) {
            use(() -> System.arraycopy(array, offset, target.array(), target.offset(), target.length()));
        }

        @Override
        public void close() {
            synchronized (SimulatedDriver.this) {
                misuse(pending > 0 && !(failure instanceof FatalDeviceException), "a release under pending work");
                deviceBytes -= countedBytes;
                super.close();
            }
        }
    }

    private final class SimulatedEvent extends Owned implements Event {
        Operation recorded;

        SimulatedEvent(Context context) {
            super(context);
        }

        @Override
        public boolean isComplete() {
            return call(context, () -> recorded == null || recorded.done);
        }

        @Override
        public void await() {
            use(() -> finish(recorded));
        }

        @Override
        public float millisSince(Event earlier) {
            throw new UnsupportedOperationException("the simulation has no clock");
        }
    }

    private final class SimulatedStream extends Owned implements GpuStream {
        final Queue<Operation> queue = new ArrayDeque<>();
        Operation last;

        SimulatedStream(Context context) {
            super(context);
            streams.add(this);
        }

        private Operation enqueue(Runnable action, Memory... uses) {
            Operation operation = new Operation();
            operation.action = action;
            operation.uses = List.of(uses);
            Optional.ofNullable(last).ifPresent(operation.after::add);
            for (Memory memory : uses) {
                misuse(!live.contains(memory), "use after release");
                memory.pending++;
            }
            queue.add(operation);
            last = operation;
            return operation;
        }

        @Override
        public long address() {
            return 0;
        }

        @Override
        public void upload(HostBuffer source, int from, DeviceBuffer target, int to, int bytes) {
            ByteSlice window = ByteSlice.of(((Memory) source).array, from, bytes);
            ByteSlice queued = ByteSlice.of(window.toArray());
            use(() -> {
                uploads++;
                uploadedBytes += bytes;
                enqueue(
                        () -> {
                            misuse(!window.equals(queued), "pinned memory was written before its upload");
                            System.arraycopy(window.array(), from, ((Memory) target).array, to, bytes);
                        },
                        (Memory) source,
                        (Memory) target);
            });
        }

        @Override
        public void download(DeviceBuffer source, int from, HostBuffer target, int to, int bytes) {
            use(() -> {
                downloadedBytes += bytes;
                enqueue(
                        () -> {
                            System.arraycopy(((Memory) source).array, from, ((Memory) target).array, to, bytes);
                            // So that the next frame cannot pass on what this one left.
                            Arrays.fill(((Memory) source).array, from, from + bytes, POISON);
                        },
                        (Memory) source,
                        (Memory) target);
            });
        }

        @Override
        public void copy(long address, DeviceBuffer target, int to, int bytes) {
            Memory source = memories.get((int) (address >> 32));
            use(() -> enqueue(
                    () -> System.arraycopy(source.array, (int) address, ((Memory) target).array, to, bytes),
                    source,
                    (Memory) target));
        }

        @Override
        public void launch(Launch launch, DeviceBuffer buffer) {
            use(() -> enqueue(() -> SimulatedKernels.run(launch, ((Memory) buffer).array), (Memory) buffer));
        }

        @Override
        public void record(Event event) {
            use(() -> ((SimulatedEvent) event).recorded = enqueue(() -> {}));
        }

        @Override
        public void waitFor(Event event) {
            use(() -> Optional.ofNullable(ignoresWaits ? null : ((SimulatedEvent) event).recorded)
                    .ifPresent(enqueue(() -> {}).after::add));
        }

        @Override
        public void synchronize() {
            synchronized (SimulatedDriver.this) {
                finish(last);
                use(() -> {});
            }
        }
    }

    private final class SimulatedContext implements Context {
        @Override
        public String deviceName() {
            return "simulated";
        }

        @Override
        public void makeCurrent() {
            current.set(this);
        }

        @Override
        public long totalBytes() {
            return deviceRoom;
        }

        @Override
        public DeviceBuffer allocateDevice(int bytes) {
            return call(this, () -> {
                if (deviceBytes + othersBytes + bytes > deviceRoom) {
                    throw new OutOfGpuMemoryException("no room");
                }
                return new Memory(this, bytes, true);
            });
        }

        @Override
        public HostBuffer allocateHost(int bytes) {
            return call(this, () -> new Memory(this, bytes, false));
        }

        @Override
        public GpuStream createStream() {
            return call(this, () -> {
                if (refusesStreams) {
                    throw new OutOfGpuMemoryException("no room");
                }
                return new SimulatedStream(this);
            });
        }

        @Override
        public Event createEvent(boolean timed) {
            return call(this, () -> new SimulatedEvent(this));
        }

        @Override
        public Optional<JpegEncoder> createJpegEncoder() {
            return Optional.empty();
        }

        @Override
        public void read(long address, ByteSlice target) {
            call(this, () -> memories.get((int) (address >> 32))).read((int) address, target);
        }

        @Override
        public List<JpegDecoder> createJpegDecoders(int batchSize) {
            return call(this, decoders);
        }

        @Override
        public void close() {
            synchronized (SimulatedDriver.this) {
                misuse(!live.remove(this), "a second release");
            }
        }
    }
}
