package io.tensorfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.engine.BackendUnavailableException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MainTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @Test
    void helpGoesToStandardOutputWithExamples() {
        assertThat(run("--help")).isZero();
        assertThat(run("convert", "-h")).isZero();
        assertThat(out.toString()).contains("Examples:", "Exit status:", "--backend", "detector: {preset: yolo}");
        assertThat(err.toString()).isEmpty();
    }

    @Test
    void aWrongCallGetsStatusTwoAndASuggestionOnStandardError() {
        assertThat(run()).isEqualTo(2);
        assertThat(run("covnert")).isEqualTo(2);
        assertThat(run("convert", "frames.jsonl")).isEqualTo(2);
        assertThat(err.toString())
                .contains("Usage:", "Did you mean: tensorfeed convert", "--config", "See 'tensorfeed convert --help'");
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void aCamerasPasswordIsInNoComplaintWhereverItWasTyped() {
        String camera = "rtsp://walrus:quince@localhost:1/" + "long/".repeat(20);
        assertThat(List.of(
                        run("sned", camera),
                        run("tail", camera),
                        run("send", "--fps", camera),
                        run("send", "--url=" + camera),
                        run("send", "--cameras", camera),
                        run("send", "-", "--color-range", camera),
                        run("send", "--config", camera)))
                .containsOnly(2);
        assertThat(err.toString()).contains("rtsp://localhost:1").doesNotContain("walrus", "quince");
    }

    @Test
    void aMistakeIsFoundUnderItsWrappers() {
        Throwable wrapped =
                new IllegalStateException("the job failed", new BackendUnavailableException("no GPU", null));
        assertThat(Failures.report(wrapped, new PrintWriter(err))).isEqualTo(2);
        assertThat(err.toString()).isEqualToIgnoringNewLines("tensorfeed: no GPU");
    }

    @Test
    void aFailedRunGetsStatusOneAndOneLineWithItsRootCause() {
        assertThat(Failures.report(new IOException("sending failed", new IOException("refused")), new PrintWriter(err)))
                .isOne();
        assertThat(Failures.report(new UncheckedIOException(new NoSuchFileException("a")), new PrintWriter(err)))
                .isOne();
        assertThat(err.toString().lines())
                .containsExactly("tensorfeed: sending failed: refused", "tensorfeed: a: no such file or directory");
    }

    private int run(String... args) {
        return Main.run(new PrintWriter(out), new PrintWriter(err), args);
    }
}
