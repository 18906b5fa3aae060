package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.chaos.agent.Hooks;
import io.tensorfeed.cli.cluster.ClusterJob;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.job.config.Delivery;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("chaos")
class LostDeviceITCase {
    @RegisterExtension
    final Site site = new Site();

    @Test
    void anIllegalAccessEndsTheTaskManagerWith86AndANewOneLosesNothing() throws Exception {
        try (Rig rig = new Rig(site, Delivery.EXACTLY_ONCE, Map.of())) {
            ProbedTaskManager first = rig.startTaskManager();
            rig.startCameras(1, 4, Camera.Kind.NV12, Camera.Kind.RGB, Camera.Kind.JPEG);
            ClusterJob job = rig.submit(2);
            rig.run(job, 100);

            first.poison();
            int status = first.jvm().awaitExit();
            String cause = TestBackend.CUDA ? "ILLEGAL_ADDRESS" : Hooks.PLANTED_FAILURE;
            String said = first.jvm()
                    .log()
                    .lines()
                    .filter(line -> line.contains(cause))
                    .findFirst()
                    .orElse("nothing of " + cause);
            System.out.println("The TaskManager exited with " + status + ", and said: " + said);

            rig.startTaskManager().awaitRegistered();
            rig.run(job, 100);
            rig.finish(job);
            assertThat(status).isEqualTo(86);
            assertThat(said).contains("FatalDeviceException");
        }
    }
}
