package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.ClusterJob;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.job.config.Delivery;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each submission has a new class loader, and a JNI library loads in only one. */
@Tag("chaos")
class SecondSubmissionITCase {
    @RegisterExtension
    final Site site = new Site();

    @Test
    void aSecondJobInTheSameTaskManagerGetsBothNativeLibraries() throws Exception {
        try (Rig rig = new Rig(site, Delivery.EXACTLY_ONCE, Map.of("restart-strategy.type", "none"))) {
            ProbedTaskManager taskManager = rig.startTaskManager();
            rig.startCameras(1, 2, Camera.Kind.NV12, Camera.Kind.JPEG);
            ClusterJob first = rig.submit(2);
            rig.run(first, 100);
            ClusterJob second = rig.submit(2, "--fromSavepoint", first.stopWithSavepoint());
            rig.run(second, 100);

            Audit audit = rig.finish(second);
            assertThat(taskManager.status().number("loaders")).isEqualTo(2);
            // Without its binding, JPEG would go to the host's decoder and still come out right.
            assertThat(audit.decoders().keySet())
                    .isNotEmpty()
                    .allMatch(decoder -> decoder.startsWith(TestBackend.CUDA ? "nvjpeg" : "host"));
        }
    }
}
