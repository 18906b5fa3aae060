package io.tensorfeed.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.TestImages;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Whatever is done to a file, it is refused as corrupt or decodes to exactly the size that its header gave. */
class ImageFuzzTest {
    private static final BufferedImage PICTURE = TestImages.picture(35, 19, 2);
    private static final List<byte[]> FILES = List.of(
            TestImages.jpeg(PICTURE),
            TestImages.withoutHuffmanTables(TestImages.jpeg(PICTURE, 2, 1, 2, false)),
            TestImages.withThumbnail(TestImages.jpeg(TestImages.gray(PICTURE))),
            TestImages.jpeg(PICTURE, 2, 2, 0, true),
            TestImages.png(PICTURE));
    private static final List<Integer> TELLING_BYTES =
            List.of(0, 1, 2, 3, 4, 0x11, 0x44, 0x7f, 0xc0, 0xc2, 0xc4, 0xd0, 0xd9, 0xda, 0xdb, 0xdd, 0xff);

    @Property(tries = 20_000, seed = "5")
    void aMutatedFileIsCorruptOrDecodes(@ForAll long seed) {
        RandomFrames random = new RandomFrames(seed);
        byte[] file = random.oneOf(FILES);
        ImageCodec codec = file[1] == 'P' ? ImageCodec.PNG : ImageCodec.JPEG;
        for (int changes = random.between(1, 3); changes > 0; changes--) {
            int at = random.between(0, file.length - 9);
            // Most changes go just after a marker, where the lengths and counts are.
            while (changes % 2 == 1 && at > 0 && file[at] != -1) {
                at--;
            }
            at = Math.min(file.length - 9, at + random.between(0, 14));
            file = switch (random.between(0, 3)) {
                case 0 -> TestImages.splice(file, at, random.between(0, 8), random.bytes(random.between(0, 8)));
                case 1 -> TestImages.splice(file, at, 1, random.bytes(1));
                default ->
                    TestImages.splice(file, at, 1, random.oneOf(TELLING_BYTES).byteValue());
            };
        }
        Statistics.collect(decodes(codec, ByteSlice.of(file)));
        Statistics.coverage(coverage ->
                Stream.of(true, false).forEach(either -> coverage.check(either).percentage(share -> share > 5)));
    }

    private static boolean decodes(ImageCodec codec, ByteSlice data) {
        Optional<ImageSize> size = codec.size(data);
        try {
            ImageFile image = codec.read(data);
            assertThat(List.of(image.width(), image.height()))
                    .containsExactly(
                            size.orElseThrow().width(), size.orElseThrow().height());
            DecodedImage decoded = image.decode();
            int pixelBytes = decoded.samples() == DecodedImage.Samples.GRAY8 ? 1 : 3;
            assertThat(decoded.data().length()).isEqualTo(image.width() * image.height() * pixelBytes);
            return true;
        } catch (CorruptImageException e) {
            assertThat(e.reason()).containsAnyOf("JPEG", "PNG");
            return false;
        }
    }
}
