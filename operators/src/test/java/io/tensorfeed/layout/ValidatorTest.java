package io.tensorfeed.layout;

import static io.tensorfeed.schemas.FindingCode.AMBIGUOUS_LAYOUT;
import static io.tensorfeed.schemas.FindingCode.BAD_DIMENSIONS;
import static io.tensorfeed.schemas.FindingCode.BAD_METADATA;
import static io.tensorfeed.schemas.FindingCode.BATCH_INDEX;
import static io.tensorfeed.schemas.FindingCode.CHECKSUM_MISMATCH;
import static io.tensorfeed.schemas.FindingCode.CORRUPT_IMAGE;
import static io.tensorfeed.schemas.FindingCode.CROP_OUT_OF_BOUNDS;
import static io.tensorfeed.schemas.FindingCode.PITCH_TOO_SMALL;
import static io.tensorfeed.schemas.FindingCode.PLANES_OVERLAP;
import static io.tensorfeed.schemas.FindingCode.PLANE_COUNT;
import static io.tensorfeed.schemas.FindingCode.PLANE_OUT_OF_BOUNDS;
import static io.tensorfeed.schemas.FindingCode.TOO_LARGE;
import static io.tensorfeed.schemas.FindingCode.UNKNOWN_FORMAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.testing.TestImages;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ValidatorTest {
    private static Frame.Builder nv12(int bytes, Plane... planes) {
        return Frame.builder("camera", 0, "nv12", 30, 18).planes(planes).data(new byte[bytes]);
    }

    private static ValidFrame validate(Frame.Builder frame) throws RejectedFrameException {
        return new Validator(Limits.DEFAULT).validate(frame.build(), picture -> {});
    }

    private static Finding error(Frame.Builder frame, FindingCode code) {
        Finding finding = catchThrowableOfType(RejectedFrameException.class, () -> validate(frame))
                .finding();
        assertThat(finding.code()).as(finding.message()).isEqualTo(code.name());
        return finding;
    }

    private static void assertNumbers(Finding finding, Integer plane, Long expected, Long actual) {
        assertThat(Arrays.asList(finding.plane(), finding.expected(), finding.actual()))
                .containsExactly(plane, expected, actual);
    }

    @Test
    void theLastRowNeedsNoPaddingAndOneByteLessIsRejectedWithTheNumbers() throws RejectedFrameException {
        Plane[] planes = {new Plane(0, 64), new Plane(1152, 64)};
        assertThat(((RawFrame) validate(nv12(1694, planes))).rowStart(1, 8)).isEqualTo(1664);
        Finding finding = error(nv12(1693, planes), PLANE_OUT_OF_BOUNDS);
        assertNumbers(finding, 1, 1694L, 1693L);
        assertThat(finding.message()).contains("1694", "1693");
    }

    @Test
    void aBottomUpPlaneIsMeasuredFromItsLowestAddress() throws RejectedFrameException {
        assertThat(((RawFrame) validate(nv12(810, new Plane(510, -30, 0, 540L), new Plane(780, -30)))).rowStart(0, 17))
                .isZero();
        assertNumbers(error(nv12(810, new Plane(509, -30), new Plane(540, 30)), PLANE_OUT_OF_BOUNDS), 0, null, 810L);
        assertNumbers(
                error(nv12(810, new Plane(510, -30, 0, 539L), new Plane(540, 30)), PLANE_OUT_OF_BOUNDS), 0, 540L, 539L);
    }

    @Test
    void numbersThatWouldWrapAreOutOfBounds() {
        for (Plane chroma : List.of(
                new Plane(Long.MAX_VALUE, 30),
                new Plane(Long.MIN_VALUE, -30),
                new Plane(540, Integer.MIN_VALUE),
                new Plane(540, 1 << 29),
                new Plane(540 + (1L << 32), 30),
                new Plane(540, 30, 0, Long.MIN_VALUE))) {
            assertThat(error(nv12(810, new Plane(0, 30), chroma), PLANE_OUT_OF_BOUNDS)
                            .plane())
                    .isEqualTo(1);
        }
        error(nv12(810).batch(4, 5, 1L << 62), PLANE_OUT_OF_BOUNDS);
        error(nv12(810).crop(new Rect(2, 0, Integer.MAX_VALUE, 1)), CROP_OUT_OF_BOUNDS);
    }

    @Test
    void aBatchEntryEndsAtItsStride() throws RejectedFrameException {
        assertThat(((RawFrame) validate(nv12(3 * 810).batch(2, 3, 810))).rowStart(1, 0))
                .isEqualTo(2 * 810 + 540);
        assertNumbers(
                error(nv12(3 * 810, new Plane(0, 30), new Plane(541, 30)).batch(0, 3, 810), PLANE_OUT_OF_BOUNDS),
                1,
                811L,
                810L);
        error(nv12(810).batch(1, 1, 0), BATCH_INDEX);
        error(nv12(810).batch(0, 2, 0), BAD_METADATA);
    }

    @Test
    void rowsOfPlanesMayInterleaveButNotShareAByte() throws RejectedFrameException {
        assertThat(validate(nv12(2000, new Plane(0, 60), new Plane(30, 120)))).isInstanceOf(RawFrame.class);
        error(nv12(2000, new Plane(0, 60), new Plane(30, 121)), PLANES_OVERLAP);
    }

    @Test
    void withoutPlanesTheLengthMustBeExact() {
        assertNumbers(error(nv12(811), AMBIGUOUS_LAYOUT), null, 810L, 811L);
        assertNumbers(error(nv12(809), PLANE_OUT_OF_BOUNDS), 1, 810L, 809L);
    }

    @Test
    void theFirstErrorInTheTablesOrderIsReported() {
        Frame.Builder frame = nv12(810).crc32c(1L);
        error(frame, CHECKSUM_MISMATCH);
        error(frame.crop(new Rect(0, 0, 31, 1)), CROP_OUT_OF_BOUNDS);
        error(frame.planes(new Plane(0, 30), new Plane(0, 30)), PLANES_OVERLAP);
        error(frame.planes(new Plane(0, 30), new Plane(-1, 30)), PLANE_OUT_OF_BOUNDS);
        assertNumbers(error(frame.planes(new Plane(-1, 30), new Plane(0, -15)), PITCH_TOO_SMALL), 1, 30L, -15L);
        error(frame.batch(-1, 1, 0), BATCH_INDEX);
        error(frame.planes(new Plane(0, 30)), PLANE_COUNT);
        error(frame.attributes(Map.of("é", "x".repeat(65_535))), TOO_LARGE);
        error(frame.crop(new Rect(0, 0, 0, 1)), BAD_DIMENSIONS);
        error(frame.rotation(-90), BAD_METADATA);
    }

    @Test
    void namesIgnoreCaseAndSpacesAndAnUnknownOneIsQuoted() throws RejectedFrameException {
        RawFrame frame = (RawFrame) validate(Frame.builder("camera", 0, " yuy2\t", 1, 1)
                .colorMatrix(" BT709")
                .colorRange("Full ")
                .data(new byte[4]));
        assertThat(frame.raster().matrix().redV()).isEqualTo((int) Math.rint(1.5748 * (1 << 20)));
        assertThat(error(Frame.builder("camera", 0, "nv\n99" + "x".repeat(9999), 1, 1), UNKNOWN_FORMAT)
                        .message())
                .contains("\"nv\\u000a99")
                .hasSizeLessThan(200);
    }

    @Test
    void aSignedChecksumIsRecognised() {
        Frame.Builder frame =
                Frame.builder("camera", 0, "gray8", 3, 3).data("123456789".getBytes(StandardCharsets.US_ASCII));
        assertThat(error(frame.crc32c((long) 0xe3069283), CHECKSUM_MISMATCH).message())
                .contains("unsigned", "" + 0xe3069283L);
    }

    @Test
    void anImageIsMeasuredFromItsHeaderBeforeItIsRead() {
        byte[] jpeg = TestImages.jpeg(TestImages.picture(24, 16, 0));
        error(Frame.builder("camera", 0, "jpeg", 24, 17).data(jpeg), BAD_DIMENSIONS);
        error(TestImages.frame(jpeg).planes(new Plane(0, 24)), PLANE_COUNT);
        error(TestImages.frame(jpeg).crop(new Rect(1, 0, 24, 16)), CROP_OUT_OF_BOUNDS);
        error(TestImages.frame(new byte[0]).crc32c(1L), CHECKSUM_MISMATCH);
        error(TestImages.frame(new byte[0]), CORRUPT_IMAGE);
        int size = TestImages.find(jpeg, 0xc0) + 5;
        byte[] cut = Arrays.copyOf(jpeg, size + 20);
        error(TestImages.frame(cut), CORRUPT_IMAGE);
        ByteBuffer.wrap(cut).putShort(size, (short) 16_385);
        assertThat(error(TestImages.frame(cut), TOO_LARGE).message()).contains("limits.maxSide");
        ByteBuffer.wrap(cut).putShort(size, (short) 16_000).putShort(size + 2, (short) 16_000);
        assertThat(error(TestImages.frame(cut), TOO_LARGE).message()).contains("decoded");
    }
}
