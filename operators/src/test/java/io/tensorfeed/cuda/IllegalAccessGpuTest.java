package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Driver;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.Kernel;
import io.tensorfeed.cuda.driver.Launch;
import io.tensorfeed.cuda.jcuda.NativeLibrary;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.engine.Work;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.QueuedEngine;
import io.tensorfeed.testing.Works;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A real illegal access in the diagnostic mode. It spoils its process, so it gets one of its own. */
@ExtendWith(RequiresGpu.class)
class IllegalAccessGpuTest {
    private static final int FAR_OUTSIDE = 2000 << 20;

    @Test
    void theDiagnosticModeNamesTheKernelTheChunkAndTheFrame() throws IOException {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Dtensorfeed.test.context=" + TestEngines.CONTEXT,
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName())
                .redirectErrorStream(true)
                .start();
        String said = new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        System.out.print(said);

        // Which of the two depends on where the stray address falls, and that changes from one process to the next.
        assertThat(said)
                .containsAnyOf("CUDA_ERROR_ILLEGAL_ADDRESS", "CUDA_ERROR_INVALID_ADDRESS_SPACE")
                .contains(
                        "in the kernel of chunk 2 of 3",
                        "frame frames:0:11 (buffer 1, generation 2)",
                        "quarantine: [\"frames:0:11\"]");
    }

    /** Frames of three chunks, of which the fifth launch reads far outside its buffer. */
    public static void main(String[] args) {
        AtomicInteger launches = new AtomicInteger();
        WatchedGpu.Around stream = (method, arguments, real) -> {
            if (method.getName().equals("launch") && launches.incrementAndGet() == 5) {
                arguments[0] = new Launch(Kernel.FUSED, FAR_OUTSIDE, 1, 1, 1);
            }
            return real.call();
        };
        Driver driver = WatchedGpu.proxy(
                Driver.class, NativeLibrary.load(), (method, arguments, real) -> plant(real.call(), stream));
        Work work = Works.of(
                Frame.builder("camera", 0, "gray8", 32, 24)
                        .data(new byte[32 * 24])
                        .build(),
                Works.AS_IS);
        try (QueuedEngine engine = TestEngines.open(
                new SlotContexts(driver), new GpuSettings(256, 3, 1, 1 << 30, true), Slot.named("slot"))) {
            Works.run(
                    engine,
                    LongStream.range(10, 13)
                            .mapToObj(offset -> new Work(work.surface(), work.tasks(), new Source("frames", 0, offset)))
                            .toList());
        } catch (FatalDeviceException e) {
            System.out.println(e.getMessage());
        }
    }

    /** Puts {@code stream} around every stream that can be made from this. */
    private static Object plant(Object made, WatchedGpu.Around stream) {
        if (made instanceof Context context) {
            return WatchedGpu.proxy(Context.class, context, (method, arguments, real) -> plant(real.call(), stream));
        }
        return made instanceof GpuStream queue ? WatchedGpu.proxy(GpuStream.class, queue, stream) : made;
    }
}
