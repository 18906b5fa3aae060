package io.tensorfeed.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.Works;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The formats and matrices that no library's golden value covers, against their definitions. */
class PixelReaderTest {
    private static final Recipe LEVELS = Recipe.builder("levels")
            .fit(Fit.NONE)
            .divisor(1)
            .layout(TensorLayout.HWC)
            .build();

    private static float[] levels(Frame.Builder frame, Recipe recipe) {
        ByteBuffer tensor = ByteSlice.of(Works.tensor(frame.build(), recipe)).asBuffer();
        float[] levels = new float[tensor.remaining() / 4];
        tensor.asFloatBuffer().get(levels);
        return levels;
    }

    @ParameterizedTest
    @CsvSource({
        "gray10, 10, 23fd ff03 0100, 123 3ff 001",
        "Mono12, 12, 23f1 ff0f 0100, 123 fff 001",
        "Y16, 16, 23f1 ffff 0100, f123 ffff 0001",
        "Mono14, 14, 23f1 ff3f 0100, 3123 3fff 0001",
        "GRAY16_BE, 16, f123 ffff 0001, f123 ffff 0001",
        "Y12P, 12, 12abc3 00fff1, 123 abc 001",
        "mono10p, 10, 23fd1fc0, 123 3ff 001",
        "mono12p, 12, 23c1ab01f0, 123 abc 001",
        "mono12packed, 12, 12c3ab 00f1ff, 123 abc 001",
        "mipi10, 10, 48ff00aa df, 123 3ff 001"
    })
    void deepSamplesAreUnpackedWithTheirPrecisionAndWithoutTheirUnusedBits(
            String format, int bits, String stored, String samples) {
        float[] levels = levels(
                Frame.builder("camera", 0, format, 3, 1).data(HexFormat.of().parseHex(stored.replace(" ", ""))),
                LEVELS);
        for (int at = 0; at < levels.length; at++) {
            assertThat(levels[at])
                    .isEqualTo((float) (Integer.parseInt(samples.split(" ")[at / 3], 16) * 255.0 / ((1 << bits) - 1)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "yvyu, 10a02090 30c040b0 50e060d0 700180f0",
        "vyuy, a0109020 c030b040 e050d060 0170f080",
        "nv24, 10203040 50607080 90a090a0 b0c0b0c0 d0e0d0e0 f001f001",
        "nv42, 10203040 50607080 a090a090 c0b0c0b0 e0d0e0d0 01f001f0",
        "nv16, 10203040 50607080 90a0b0c0 d0e0f001",
        "i422, 10203040 50607080 90b0d0f0 a0c0e001",
        "i444, 10203040 50607080 9090b0b0 d0d0f0f0 a0a0c0c0 e0e00101"
    })
    void otherSubsamplingsGiveWhatPackedYuvGives(String format, String stored) {
        Frame.Builder yuyv = Frame.builder("camera", 0, "yuyv", 4, 2)
                .data(HexFormat.of().parseHex("109020a030b040c050d060e070f08001"));
        assertThat(levels(
                        Frame.builder("camera", 0, format, 4, 2)
                                .data(HexFormat.of().parseHex(stored.replace(" ", ""))),
                        LEVELS))
                .isEqualTo(levels(yuyv, LEVELS));
    }

    @ParameterizedTest
    @CsvSource({"bt601, .299, .114", "bt709, .2126, .0722", "bt2020, .2627, .0593"})
    void yuvFollowsItsStandardInBothRangesAndDepths(String matrix, double red, double blue) {
        RandomFrames random = new RandomFrames(1);
        for (int trial = 0; trial < 1200; trial++) {
            String format = List.of("i444", "i010", "p010").get(trial % 3);
            boolean limited = trial % 2 == 0;
            int unit = format.equals("i444") ? 1 : 4;
            // OpenCV's BT.601 has a floor on luma that the standard has not.
            int[] yuv = {
                random.between(matrix.equals("bt601") ? 16 : 0, 256 * unit - 1),
                random.between(0, 256 * unit - 1),
                random.between(0, 256 * unit - 1)
            };
            ByteBuffer data = ByteBuffer.allocate(unit == 1 ? 3 : 6).order(ByteOrder.LITTLE_ENDIAN);
            for (int sample : yuv) {
                if (unit == 1) {
                    data.put((byte) sample);
                } else {
                    data.putShort((short) (format.equals("p010") ? sample << 6 | 0x2a : sample | 0xa800));
                }
            }
            double y = limited ? (yuv[0] - 16.0 * unit) / (219 * unit) : yuv[0] / (256.0 * unit - 1);
            double swing = limited ? 224 * unit : 256 * unit - 1;
            double r = y + 2 * (1 - red) * (yuv[2] - 128 * unit) / swing;
            double b = y + 2 * (1 - blue) * (yuv[1] - 128 * unit) / swing;
            double[] rgb = {r, (y - red * r - blue * b) / (1 - red - blue), b};
            float[] levels = levels(
                    Frame.builder("camera", 0, format, 1, 1)
                            .colorMatrix(matrix)
                            .colorRange(limited ? "limited" : "full")
                            .data(data.array()),
                    LEVELS);
            for (int channel = 0; channel < 3; channel++) {
                assertThat((double) levels[channel])
                        .isCloseTo(255 * Math.max(0, Math.min(1, rgb[channel])), within(unit == 1 ? 1 : 0.002));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "argb, 01f86408 0210fca0",
        "abgr, 010864f8 02a0fc10",
        "XRGB8888, 0864f801 a0fc1002",
        "XBGR8888, f8640801 10fca002",
        "RGB888p, f810 64fc 08a0",
        "BGR888p, 08a0 64fc f810",
        "rgb565be, fb21 17f4",
        "rgb565le, 21fb f417",
        "rgb16, f8f864640808 1010fcfca0a0",
        "bgr16, 08086464f8f8 a0a0fcfc1010"
    })
    void everyOrderOfRgbGivesTheSameTwoPixels(String format, String stored) {
        assertThat(levels(
                        Frame.builder("camera", 0, format, 2, 1)
                                .data(HexFormat.of().parseHex(stored.replace(" ", ""))),
                        LEVELS))
                .containsExactly(0xf8, 0x64, 0x08, 0x10, 0xfc, 0xa0);
    }

    @Test
    void deepInputIsNotRoundedByAResize() {
        Frame.Builder frame = Frame.builder("camera", 0, "gray16", 2, 1).data(new byte[] {0, 0, 100, 0});
        for (Interpolation filter :
                List.of(Interpolation.OPENCV_LINEAR, Interpolation.OPENCV_AREA, Interpolation.PILLOW_LANCZOS)) {
            Recipe recipe = Recipe.builder("mean")
                    .size(1, 1)
                    .interpolation(filter)
                    .channels(Channels.GRAY)
                    .divisor(1)
                    .build();
            assertThat(levels(frame, recipe)).containsExactly(new float[] {50f / 257}, within(1e-6f));
        }
    }

    @Test
    void aResizeInStripsEqualsOneThatNeedsNone() {
        // 3,000 rows under each output row make a strip 349 columns wide.
        byte[] data = new RandomFrames(2).bytes(400 * 3000);
        Recipe.Builder recipe = Recipe.builder("flat")
                .height(1)
                .interpolation(Interpolation.PILLOW_BILINEAR)
                .channels(Channels.GRAY);
        Frame.Builder frame = Frame.builder("camera", 0, "gray8", 400, 3000).data(data);
        float[] whole = levels(frame, recipe.width(400).build());
        assertThat(levels(
                        frame.crop(new Rect(300, 0, 100, 3000)),
                        recipe.width(100).build()))
                .isEqualTo(Arrays.copyOfRange(whole, 300, 400));
    }
}
