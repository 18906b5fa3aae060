package io.tensorfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.engine.FatalDeviceException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.junit.jupiter.api.Test;

class FailuresTest {
    @Test
    void aLostDeviceIsReportedInItsOwnWordsHoweverFlinkWrapsIt() {
        FatalDeviceException lost = new FatalDeviceException("illegal address in frames:3:1234");
        lost.initCause(new IllegalStateException("error 700"));
        StringWriter said = new StringWriter();

        int status = Failures.report(
                new IOException("the job stopped", new SuppressRestartsException(lost)), new PrintWriter(said));

        assertThat(status).isOne();
        assertThat(said.toString()).endsWith("tensorfeed: illegal address in frames:3:1234" + System.lineSeparator());
    }
}
