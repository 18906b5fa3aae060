package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.chaos.agent.Hooks;
import io.tensorfeed.cli.cluster.Await;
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
            String said = first.jvm()
                    .log()
                    .lines()
                    .filter(line -> line.contains(TestBackend.FAULT))
                    .findFirst()
                    .orElse("nothing of " + TestBackend.FAULT);
            System.out.println("The TaskManager exited with " + status + ", and said: " + said);

            // Its replacement comes up on the same dead card, which must not end the job.
            ProbedTaskManager second = rig.startTaskManager("-D" + Hooks.NO_GPU_PROPERTY + "=true");
            Await.until("tasks to find no GPU again and again", () -> {
                job.requireAlive();
                return job.failures().stream()
                                .filter(cause -> cause.contains(Hooks.NO_GPU_PROPERTY))
                                .count()
                        >= 3;
            });
            second.jvm().kill();

            rig.startTaskManager().awaitRegistered();
            rig.run(job, 100);
            rig.finish(job);
            assertThat(status).isEqualTo(86);
            assertThat(said).contains("FatalDeviceException");
        }
    }
}
