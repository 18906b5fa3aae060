package io.tensorfeed.convert;

import static io.tensorfeed.convert.Rig.gray;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.engine.Surface;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.testing.PlantedEngine;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

class AuditTest {
    private final PlantedEngine faults = new PlantedEngine();

    @Test
    void oneWrongBitRejectsTheFrameLoudly() {
        faults.after = tensor -> tensor[tensor.length - 192 + 30] ^= 1;
        PrintStream stderr = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        FrameResult result;
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            result = rig(1).send(gray("a", 4));
        } finally {
            System.setErr(stderr);
        }

        assertThat(result.event().status()).isEqualTo(FrameEvent.REJECTED);
        assertThat(result.tensors()).isEmpty();
        assertThat(result.event().findings()).singleElement().satisfies(error -> {
            assertThat(error.code()).isEqualTo("AUDIT_MISMATCH");
            assertThat(error.recipe()).isEqualTo("boxed");
            assertThat(error.message()).contains("GPU 7", "1 of 192 bytes", "at byte 30");
        });
        assertThat(log.toString(StandardCharsets.UTF_8)).contains("ERROR", "AUDIT_MISMATCH in frame 4 of stream \"a\"");
    }

    @Test
    void anArrayWithSpoiledPaddingIsNotUsedAgain() {
        Rig rig = rig(1);
        faults.after = tensor -> tensor[tensor.length - 1] = 0;
        assertThat(rig.codes(gray("a", 0))).containsExactly("AUDIT_MISMATCH");

        faults.after = tensor -> {};
        assertThat(rig.codes(gray("a", 1))).isEmpty();
    }

    @Test
    void pixelsThatChangeUnderTheEngineDoNotChangeTheAudits() {
        faults.before = work -> ((Surface.OnHost) work.surface()).frame().array()[9] ^= 0x40;

        assertThat(rig(1).codes(gray("a", 0))).containsExactly("AUDIT_MISMATCH");
    }

    @Test
    void oneFrameInNIsAuditedAndEachOfNCamerasHasItsTurn() {
        Rig rig = rig(6);
        for (int frame = 0; frame < 600; frame++) {
            assertThat(rig.codes(gray("cam-" + frame % 6, frame / 6))).isEmpty();
        }

        List<String> audited = rig.results.stream()
                .map(FrameResult::event)
                .filter(event -> event.timings().containsKey("audit"))
                .map(FrameEvent::streamId)
                .toList();
        assertThat(audited).hasSize(100);
        assertThat(audited.stream().distinct()).hasSize(6);
    }

    @Test
    void nothingIsAuditedUnaskedAndNoCompressedImageIs() throws IOException {
        faults.after = tensor -> tensor[tensor.length - 1] ^= 1;
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(8, 4, BufferedImage.TYPE_INT_RGB), "png", png);

        assertThat(rig(0).send(gray("a", 0)).tensors()).hasSize(1);
        assertThat(rig(1).send(Frame.builder("a", 0, "png", 0, 0).data(png.toByteArray()))
                        .tensors())
                .hasSize(1);
    }

    private Rig rig(int every) {
        return new Rig(Checks.DEFAULT.withAudit(every), faults);
    }
}
