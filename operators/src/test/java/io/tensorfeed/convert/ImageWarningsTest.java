package io.tensorfeed.convert;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.WarningAction;
import io.tensorfeed.testing.JpegQuirk;
import io.tensorfeed.testing.TestImages;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class ImageWarningsTest {
    private static final BufferedImage PICTURE = TestImages.picture(40, 24, 1);
    private static final byte[] STRAY = JpegQuirk.MANY_STRAY_BYTES_AT_THE_END.encode(PICTURE);

    private static Checks checks(FindingCode code, WarningAction action) {
        return Checks.DEFAULT.withWarning(FindingCode.FROZEN, WarningAction.OFF).withWarning(code, action);
    }

    private static Frame.Builder turned(long sequence, int orientation) {
        byte[] exif = HexFormat.of()
                .parseHex(
                        "ffe1001e457869660000" + "4d4d002a000000080001" + "0112000300000001000" + orientation + "0000");
        return Frame.builder("camera", sequence, "jpeg", 0, 0)
                .data(TestImages.splice(TestImages.jpeg(PICTURE), 2, 0, exif));
    }

    @Test
    void anIrregularImageIsConvertedWithAWarningOrRejectedIfThatIsAsked() {
        FrameResult warned = new Rig(Checks.DEFAULT).send(TestImages.frame(STRAY));
        FrameResult regular = new Rig(Checks.DEFAULT).send(TestImages.frame(TestImages.jpeg(PICTURE)));
        assertThat(Rig.codes(warned)).containsExactly("IMAGE_IRREGULAR");
        assertThat(warned.tensors().get(0).data())
                .isEqualTo(regular.tensors().get(0).data());
        assertThat(new Rig(checks(FindingCode.IMAGE_IRREGULAR, WarningAction.OFF)).codes(TestImages.frame(STRAY)))
                .isEmpty();

        FrameResult rejected =
                new Rig(checks(FindingCode.IMAGE_IRREGULAR, WarningAction.REJECT)).send(TestImages.frame(STRAY));
        assertThat(rejected.event().status()).isEqualTo(FrameEvent.REJECTED);
        assertThat(Rig.codes(rejected)).containsExactly("IMAGE_IRREGULAR");
        assertThat(rejected.tensors()).isEmpty();
    }

    @Test
    void aRecordThatWasClaimedWithoutTheWarningIsNotTheOnePublished() {
        List<Tensor> published = new ArrayList<>();
        Publisher inPlace = new Publisher() {
            @Override
            public TensorBuffers.Claim claim(Tensor tensor, Plan plan, Envelope envelope) {
                return TensorBuffers.fresh()
                        .claim(plan, TensorCodec.header(tensor, Framing.SINGLE_OBJECT, plan.tensorBytes()));
            }

            @Override
            public FrameResult commit(Ticket ticket, FrameResult result) {
                published.addAll(result.tensors());
                return result;
            }
        };
        try (Converter converter = new Converter(
                ConverterSettings.of(Rig.BOXED), new OpenEngine(new CpuEngine(), null), ConverterHost.of(inPlace))) {
            converter.submit(FrameInput.of(TestImages.frame(STRAY).build()));
            converter.drain();
        }
        assertThat(published.get(0).warnings()).containsExactly("IMAGE_IRREGULAR");
        assertThat(published.get(0).data().offset()).isZero();
    }

    @Test
    void anIgnoredTurnIsSaidOnceAGenerationAlsoAcrossARestart() throws IOException {
        Checks checks = checks(FindingCode.ORIENTATION_IGNORED, WarningAction.WARN);
        Rig rig = new Rig(checks);
        assertThat(rig.codes(turned(0, 1))).isEmpty();
        assertThat(rig.codes(turned(1, 6).rotation(90))).isEmpty();
        assertThat(rig.send(turned(2, 7)).event().findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).endsWith("rotation to 270 and mirror to true"));

        Rig restored = new Rig(checks);
        restored.converter.restoreStreams(rig.converter.saveStreams(0, 1));
        assertThat(restored.codes(turned(3, 7))).isEmpty();
        assertThat(restored.codes(turned(0, 3).generation(1))).containsExactly("ORIENTATION_IGNORED");
    }

    @Test
    void anIgnoredTurnThatRejectsDoesSoEveryTime() {
        Rig rig = new Rig(checks(FindingCode.ORIENTATION_IGNORED, WarningAction.REJECT));
        assertThat(List.of(rig.send(turned(0, 8)), rig.send(turned(1, 8))))
                .allMatch(result -> result.tensors().isEmpty());
    }
}
