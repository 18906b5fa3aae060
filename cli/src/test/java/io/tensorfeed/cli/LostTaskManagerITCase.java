package io.tensorfeed.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cli.embedded.EmbeddedFlink;
import io.tensorfeed.cli.embedded.RunningJob;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class LostTaskManagerITCase extends DeploymentTestBase {
    @Test
    void anEmbeddedJobWhoseTaskManagerClosesIsReportedAsStopped() throws Exception {
        deployment.createTopics(1);
        try (EmbeddedFlink flink = EmbeddedFlink.start(servers.directory.resolve(deployment.name), 1);
                RunningJob job = flink.submit(deployment.config(Deployment.AS_IS))) {
            job.requireAlive();
            flink.cluster().terminateTaskManager(0).join();
            assertThatThrownBy(() -> {
                        for (int check = 0; check < 300; check++) {
                            job.requireAlive();
                            Thread.sleep(100);
                        }
                    })
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("stopped");
        }
    }
}
