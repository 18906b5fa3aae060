package io.tensorfeed.cli.chaos.agent;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Runs on the task thread before the converter's method of the same name, which is skipped if it returns false. */
public final class Hooks {
    public static final String PLANTED_FAILURE = "a failure that the test planted";
    public static final String DRAINED = "probe: a drain found frames in flight";

    /** The number of the frame at which the device is lost, for a process that is too brief to be told. */
    public static final String POISON_PROPERTY = "probe.poisonAt";

    /** Set, it makes every converter say that it has no GPU. */
    public static final String NO_GPU_PROPERTY = "probe.noGpu";

    /** How long the last frame seems to take. The CPU backend would otherwise never have one in flight. */
    private static final long LATE_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

    /** Enough that each life of a task has used its buffers and its JPEG decoder. */
    private static final int FRAMES_BEFORE_A_FAILURE = 12;

    private static final class Life {
        int frames;
        long lastFrameNanos;
    }

    private static final Map<Object, Life> OPEN = new ConcurrentHashMap<>();

    /** One for each job's class loader, held so that a leak is not forgotten along with its loader. */
    private static final Map<Method, RecordComponent[]> USAGES = new ConcurrentHashMap<>();

    private static final AtomicInteger LIVES = new AtomicInteger();
    private static final AtomicInteger FAILURES_LEFT = new AtomicInteger();
    private static final AtomicInteger FRAMES_TO_POISON = new AtomicInteger(Integer.getInteger(POISON_PROPERTY, 0));

    private Hooks() {}

    public static boolean accept(Object converter) throws ReflectiveOperationException {
        ClassLoader loader = converter.getClass().getClassLoader();
        if (Boolean.getBoolean(NO_GPU_PROPERTY)) {
            throw (RuntimeException) Class.forName("io.tensorfeed.engine.BackendUnavailableException", true, loader)
                    .getConstructor(String.class, Throwable.class)
                    .newInstance(NO_GPU_PROPERTY, null);
        }
        Life life = OPEN.get(converter);
        if (life == null) {
            life = new Life();
            OPEN.put(converter, life);
            LIVES.incrementAndGet();
            // Looked up now, since Flink closes the loader when the job ends.
            Class<?> usage = Class.forName("io.tensorfeed.cuda.driver.NativeUsage", true, loader);
            USAGES.put(usage.getMethod("now"), usage.getRecordComponents());
        }
        life.lastFrameNanos = System.nanoTime();
        if (++life.frames > FRAMES_BEFORE_A_FAILURE && countDown(FAILURES_LEFT) > 0) {
            throw new IllegalStateException(PLANTED_FAILURE);
        }
        if (countDown(FRAMES_TO_POISON) == 1) {
            if (call(converter, "backend").equals("cuda")) {
                IllegalAccess.launch();
            } else {
                throw (RuntimeException) Class.forName("io.tensorfeed.engine.FatalDeviceException", true, loader)
                        .getConstructor(String.class)
                        .newInstance(PLANTED_FAILURE);
            }
        }
        return true;
    }

    /**
     * A poll may always find nothing finished, so skipping one is no more than a slow device would do. The first frame's is
     * not skipped, so that a brief process has delivered a result however fast it runs.
     */
    public static boolean poll(Object converter) {
        Life life = OPEN.get(converter);
        return life == null || life.frames == 1 || System.nanoTime() - life.lastFrameNanos > LATE_NANOS;
    }

    public static boolean settle(Object converter) throws ReflectiveOperationException {
        if ((int) call(converter, "inFlight") > 0) {
            System.out.println(DRAINED);
        }
        return true;
    }

    public static boolean close(Object converter) {
        OPEN.remove(converter);
        return true;
    }

    /** Carries a command out, and answers with the state of the process. */
    static Properties obey(String... command) throws ReflectiveOperationException {
        switch (command[0]) {
            case "fail" -> FAILURES_LEFT.set(Integer.parseInt(command[1]));
            case "poison" -> FRAMES_TO_POISON.set(1);
            case "collect" -> System.gc();
            case "status" -> {}
            default -> throw new IllegalArgumentException(command[0]);
        }
        Map<String, Long> numbers = new TreeMap<>();
        for (Method now : USAGES.keySet()) {
            Object usage = now.invoke(null);
            for (RecordComponent part : USAGES.get(now)) {
                numbers.merge(
                        "native." + part.getName(), (long) part.getAccessor().invoke(usage), Long::sum);
            }
        }
        numbers.put("open", (long) OPEN.size());
        numbers.put("lives", (long) LIVES.get());
        numbers.put("loaders", (long) USAGES.size());
        numbers.put("failuresLeft", (long) FAILURES_LEFT.get());
        numbers.put(
                "heap", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        Properties status = new Properties();
        numbers.forEach((name, number) -> status.setProperty(name, number.toString()));
        status.setProperty(
                "threads",
                Thread.getAllStackTraces().keySet().stream()
                        .map(Thread::getName)
                        .collect(Collectors.joining("\n")));
        return status;
    }

    /** Returns the value before, and stops at zero. */
    private static int countDown(AtomicInteger counter) {
        return counter.getAndUpdate(n -> Math.max(0, n - 1));
    }

    private static Object call(Object converter, String method) throws ReflectiveOperationException {
        return converter.getClass().getMethod(method).invoke(converter);
    }
}
