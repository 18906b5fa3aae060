package io.tensorfeed.video;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Presentation;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.testing.TestClip;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import io.tensorfeed.video.bitstream.ParameterSets;
import io.tensorfeed.video.bitstream.StreamFormat;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VideoPictureTest {
    private static final Presentation AS_IT_IS = new Presentation(null, 0, false, null, null);

    private final StreamRig rig = new StreamRig();

    @AfterEach
    void close() {
        rig.close();
    }

    private static RawFrame raw(Frame.Builder frame, int bytes) throws RejectedFrameException {
        return (RawFrame) new Validator(Limits.DEFAULT)
                .validate(frame.data(ByteSlice.of(new byte[bytes])).build(), picture -> {});
    }

    private static StreamFormat formatOf(String name, VideoCodec codec) throws MalformedVideoException {
        return Objects.requireNonNull(
                AccessUnit.read(codec, TestClip.named(name).unit(0).data(), ParameterSets.NONE)
                        .announced());
    }

    @ParameterizedTest
    @CsvSource({
        "plain.h264, , , i420, 192, 160, , ",
        "window.h264, , , i420, 176, 154, , ",
        "444.h264, , , i444, 192, 160, , ",
        "bt709-full.h264, , , i420, 192, 720, bt709, full",
        "bt709-full.h264, bt601, , i420, 192, 720, bt601, full",
        "bt709-full.h264, , limited, i420, 192, 720, bt709, limited",
        "main10.hevc, , , i010, 198, 166, bt2020, limited"
    })
    void aPictureIsTheRawFormatWithItsPlanes(
            String name,
            @Nullable String ownMatrix,
            @Nullable String ownRange,
            String format,
            int width,
            int height,
            @Nullable String matrix,
            @Nullable String range)
            throws RejectedFrameException {
        rig.send(TestClip.named(name).frame("camera", 0).colorMatrix(ownMatrix).colorRange(ownRange))
                .end();

        Frame.Builder same = Frame.builder("raw", 0, format, width, height)
                .colorMatrix(matrix)
                .colorRange(range);
        assertThat(rig.picture(0).raster())
                .isEqualTo(raw(same, rig.picture(0).array().length).raster());
    }

    @Test
    void grayAndRgbStreamsAreNotReadAsYuv() {
        rig.send(TestClip.named("gray12.hevc"), 0, 1)
                .send(TestClip.named("rgb.hevc").frame("camera", 0).generation(1));

        assertThat(rig.picture(0).raster().sampling().family()).isEqualTo(Family.GRAY);
        assertThat(rig.picture(1).raster().sampling().family()).isEqualTo(Family.RGB);
        assertThat(rig.picture(1).raster().sampling().components())
                .extracting(component -> component.plane())
                .containsExactly(2, 0, 1);
    }

    @Test
    void onADeviceItIsNv12OrP010() throws Exception {
        Raster nv12 = raw(Frame.builder("raw", 0, "nv12", 176, 154), 176 * 231).raster();
        Raster p010 = raw(Frame.builder("raw", 0, "p010", 198, 166).colorMatrix("bt2020"), 198 * 498)
                .raster();

        assertThat(AS_IT_IS.raster(formatOf("window.h264", VideoCodec.H264), true))
                .isEqualTo(nv12);
        assertThat(AS_IT_IS.raster(formatOf("main10.hevc", VideoCodec.HEVC), true))
                .isEqualTo(p010);
    }

    @Test
    void aCropFollowsItsOwnPictureAndABadOneCostsNoOther() throws RejectedFrameException {
        TestClip clip = TestClip.named("b-frames.h264");
        Rect crop = new Rect(3, 5, 90, 70);
        rig.send(clip.frame("camera", 0).crop(new Rect(0, 0, 193, 1)))
                .send(clip.frame("camera", 1).crop(crop).rotation(90).mirror(true))
                .restart()
                .send(clip, 2, 5)
                .end();

        Frame.Builder same = Frame.builder("raw", 0, "gray8", 192, 160)
                .crop(crop)
                .rotation(90)
                .mirror(true);
        assertThat(rig.of(0).findings()).extracting(Finding::code).containsExactly("CROP_OUT_OF_BOUNDS");
        assertThat(rig.picture(1).picture()).isEqualTo(raw(same, 192 * 160).picture());
        assertThat(rig.picture(2).picture().width()).isEqualTo(192);
    }

    @Test
    void colorIsAssumedOnceAGenerationWhereNobodyNamesIt() {
        TestClip unsaid = TestClip.named("hd.h264");
        rig.send(unsaid, 0, 1)
                .restart()
                .send(unsaid, 1, 2)
                .send(unsaid.frame("camera", 0).generation(1))
                .send(unsaid.frame("camera", 0).generation(2).colorMatrix("bt601"))
                .send(TestClip.named("bt709-full.h264").frame("camera", 0).generation(3));

        assertThat(rig.heard).extracting(heard -> heard.findings().size()).containsExactly(1, 0, 1, 0, 0);
        assertThat(rig.of(0).findings().get(0).code()).isEqualTo("COLOR_ASSUMED");
    }

    @Test
    void aPictureOutlivesItsDecoderAndClosesOnAnyThread() throws Exception {
        TestClip clip = TestClip.named("plain.hevc");
        List<VideoPicture> kept = new ArrayList<>();
        VideoListener<Integer> keeper = new VideoListener<>() {
            @Override
            public void picture(Integer ticket, VideoPicture picture, List<Finding> warnings) {
                kept.add(picture);
            }

            @Override
            public void noPicture(Integer ticket) {}

            @Override
            public void dropped(Integer ticket, Finding cause) {}

            @Override
            public void rejected(Integer ticket, Finding cause) {}
        };
        try (VideoStream<Integer> stream = new VideoStream<>("camera", rig.pool, ReplayMode.PACKETS, keeper)) {
            StreamRig.frames(clip, 0, 12).forEach(frame -> stream.accept(StreamRig.validate(frame), null, 0));
        }
        rig.pool.close();

        assertThat(kept).hasSize(12);
        for (int index = 0; index < kept.size(); index++) {
            VideoPicture picture = kept.get(index);
            assertThat(TestClip.md5(picture.copy())).isEqualTo(clip.unit(index).md5());
            assertThat(picture.decoder()).isEqualTo(VideoDecoderKind.SOFTWARE);
            assertThat(picture.isEntryPoint()).isEqualTo(index % 8 == 0);
            CompletableFuture.runAsync(picture::close).get();
            assertThatIllegalStateException().isThrownBy(() -> picture.address(0));
        }
    }
}
