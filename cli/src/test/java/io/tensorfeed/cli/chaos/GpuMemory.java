package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** What the driver says is in use. Unlike the product's own count, it has contexts and nvJPEG, and other programs. */
final class GpuMemory {
    private GpuMemory() {}

    /** Of all GPUs together; 0 when the CPU is under test. */
    static long usedBytes() throws IOException, InterruptedException {
        if (!TestBackend.CUDA) {
            return 0;
        }
        Process smi = new ProcessBuilder("nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits")
                .redirectErrorStream(true)
                .start();
        String mebibytes = new String(smi.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(smi.waitFor()).as(mebibytes).isZero();
        return mebibytes.lines().mapToLong(line -> Long.parseLong(line.strip())).sum() << 20;
    }
}
