package io.tensorfeed.cli;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Gives each test the shared servers and a deployment of its own. */
@ExtendWith(Servers.Shared.class)
@Timeout(value = 4, unit = TimeUnit.MINUTES)
abstract class DeploymentTestBase {
    Servers servers;
    Deployment deployment;

    @BeforeEach
    void deploy(Servers shared) {
        servers = shared;
        deployment = new Deployment(shared);
    }

    @AfterEach
    void undeploy() {
        deployment.close();
    }
}
