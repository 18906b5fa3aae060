package io.tensorfeed.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.schemas.FindingCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CuresTest {
    @ParameterizedTest
    @EnumSource(FindingCode.class)
    void theManualHasACureForEveryFinding(FindingCode code) throws IOException {
        assertThat(Cures.parse(Files.readString(Path.of("../docs/findings.md"))).get(code.name()))
                .as("the last column of its row in docs/findings.md")
                .hasSizeGreaterThan(3)
                .doesNotContain("](");
    }

    @Test
    void theBuildPacksThePageAndALinkBecomesThePagesName() throws IOException {
        assertThat(Cures.byCode()).containsEntry("AUDIT_MISMATCH", "Replace the GPU (docs/runbook.md).");
    }
}
