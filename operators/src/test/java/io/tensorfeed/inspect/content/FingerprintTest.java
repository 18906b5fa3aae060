package io.tensorfeed.inspect.content;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.inspect.Picture;
import io.tensorfeed.inspect.Storage;
import io.tensorfeed.inspect.Storage.Filler;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.testing.TestImages;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class FingerprintTest {
    private static final Picture SCENE = Picture.scene(320, 240, 3);
    private static final Storage NV12 = Storage.tight("nv12", 320, 240);

    private static long of(Frame.Builder frame) {
        return Fingerprint.of(Storage.prove(frame.build()));
    }

    private static Picture changedAt(int left, int top, int side) {
        return new Picture(
                320,
                240,
                (x, y) -> SCENE.rgb(x, y) ^ (x >= left && x < left + side && y >= top && y < top + side ? 0x8000 : 0));
    }

    @Test
    void theSamePixelsHaveTheSameFingerprintHoweverTheyAreStored() {
        Storage other = NV12.withPitch(512).withRows(256).flipped();

        assertThat(of(other.declare(other.store(SCENE, Filler.NOISE, other.length()))))
                .isEqualTo(of(NV12.declare(NV12.store(SCENE))));
    }

    @Test
    void aChangeInAnyPartOfTheFrameOrInChromaAloneIsSeen() {
        byte[] data = NV12.store(SCENE);
        long before = of(NV12.declare(data));
        for (int top = 0; top < 240; top += 60) {
            for (int left = 0; left < 300; left += 65) {
                assertThat(of(NV12.declare(NV12.store(changedAt(left, top, 60)))))
                        .isNotEqualTo(before);
            }
        }
        Arrays.fill(data, 320 * 240, data.length, (byte) 128);
        assertThat(of(NV12.declare(data))).isNotEqualTo(before);
    }

    @Test
    void everyByteOfASmallFrameCounts() {
        Storage small = Storage.tight("gray8", 37, 20);
        byte[] data = small.store(SCENE);
        long before = of(small.declare(data));
        for (int at = 0; at < data.length; at++) {
            data[at] ^= 1;
            assertThat(of(small.declare(data))).isNotEqualTo(before);
            data[at] ^= 1;
        }
    }

    @Test
    void anImageIsKnownByItsCodedPixelsAndNotByItsMetadataOrWhatFollowsIt() {
        BufferedImage image = SCENE.image(BufferedImage.TYPE_3BYTE_BGR);
        BufferedImage changed = changedAt(150, 100, 4).image(BufferedImage.TYPE_3BYTE_BGR);
        byte[] jpeg = TestImages.jpeg(image);
        byte[] png = TestImages.png(image);

        assertThat(of(TestImages.frame(jpeg)))
                .isEqualTo(of(TestImages.frame(TestImages.withThumbnail(Arrays.copyOf(jpeg, jpeg.length + 99)))))
                .isNotEqualTo(of(TestImages.frame(TestImages.jpeg(changed))));
        assertThat(of(TestImages.frame(png)))
                .isEqualTo(of(TestImages.frame(Arrays.copyOf(png, png.length + 99))))
                .isNotEqualTo(of(TestImages.frame(TestImages.png(changed))));
    }
}
