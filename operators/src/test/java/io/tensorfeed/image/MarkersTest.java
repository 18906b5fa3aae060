package io.tensorfeed.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MarkersTest {
    @Test
    void noMarkerIsPassedWhereverItLiesAmongStuffedBytes() {
        Random random = new Random(1);
        byte[] common = {0, 0, 1, 0x7f, (byte) 0x80, (byte) 0xfe, -1};
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = new byte[random.nextInt(150)];
            for (int at = 0; at < bytes.length; at++) {
                boolean stuffed = at > 0 && bytes[at - 1] == -1 && random.nextInt(12) > 0;
                bytes[at] = stuffed ? 0 : common[random.nextInt(common.length)];
            }
            int from = random.nextInt(bytes.length + 1);
            int marker = IntStream.range(from, bytes.length - 1)
                    .filter(at -> bytes[at] == -1 && bytes[at + 1] != 0)
                    .findFirst()
                    .orElse(bytes.length);

            int found = Markers.nextCandidate(bytes, from, bytes.length);

            assertThat(found).isBetween(from, marker);
            assertThat(found == bytes.length || bytes[found] == -1).isTrue();
        }
    }
}
