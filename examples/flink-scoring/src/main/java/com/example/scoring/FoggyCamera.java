package com.example.scoring;

import io.tensorfeed.schemas.Frame;
import java.util.Arrays;

/** The place of your source. This one draws a black half over a white half, a tenth fainter in each frame. */
final class FoggyCamera {
    private static final int WIDTH = 640;
    private static final int HEIGHT = 480;

    private FoggyCamera() {}

    static Frame frame(long sequence) {
        byte[] pixels = new byte[WIDTH * HEIGHT];
        long fog = Math.min(127, Math.round(12.75 * sequence));
        Arrays.fill(pixels, 0, pixels.length / 2, (byte) fog);
        Arrays.fill(pixels, pixels.length / 2, pixels.length, (byte) (255 - fog));
        return Frame.builder("dock-1", sequence, "gray8", WIDTH, HEIGHT)
                .data(pixels)
                .build();
    }
}
