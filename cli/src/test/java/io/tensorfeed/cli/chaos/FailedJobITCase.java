package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Await;
import io.tensorfeed.cli.cluster.ClusterJob;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.job.config.Delivery;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("chaos")
class FailedJobITCase {
    @RegisterExtension
    final Site site = new Site();

    @Test
    void aJobThatFailsForGoodKeepsItsCheckpointAndResumesFromItWithNothingLostOrRepeated() throws Exception {
        try (Rig rig = new Rig(site, Delivery.EXACTLY_ONCE, Map.of("restart-strategy.type", "none"))) {
            ProbedTaskManager taskManager = rig.startTaskManager();
            rig.startCameras(1, 4, Camera.Kind.NV12, Camera.Kind.JPEG);
            ClusterJob failed = rig.submit(2);
            rig.run(failed, 100);

            taskManager.failTasks(1);
            Await.until("the job to fail", () -> failed.state().equals("FAILED"));
            String checkpoint = failed.get("/checkpoints")
                    .at("/latest/completed/external_path")
                    .asText();
            assertThat(checkpoint).startsWith("file:");

            ClusterJob resumed = rig.submit(2, "--fromSavepoint", checkpoint);
            rig.run(resumed, 100);
            rig.finish(resumed);
            assertThat(Path.of(URI.create(checkpoint)).resolve("_metadata")).exists();
        }
    }
}
