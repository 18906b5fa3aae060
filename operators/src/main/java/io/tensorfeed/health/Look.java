package io.tensorfeed.health;

import io.tensorfeed.image.HostJpegEncoder;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.ByteSlice;
import java.util.List;

/**
 * A reduced copy of one picture, taken now and then to judge its camera and to show it.
 *
 * @param rgb packed pixels, which nobody writes
 */
public record Look(int width, int height, ByteSlice rgb) {
    /** How a look is made. Two taps read few pixels, and leave the sensor's noise in. No user's recipe has its name. */
    public static final Recipe RECIPE = Recipe.builder("\0look")
            .fit(Fit.LETTERBOX)
            .size(640, 640)
            .stride(1)
            .upscale(false)
            .interpolation(Interpolation.OPENCV_LINEAR)
            .channels(Channels.RGB)
            .layout(TensorLayout.HWC)
            .dtype(Dtype.UINT8)
            .build();

    private static final int PREVIEW_SIDE = 320;
    private static final int PREVIEW_QUALITY = 70;

    /** A JPEG file, halved if that brings its long side nearer to 320 pixels. Any thread may ask. */
    public byte[] preview() {
        Look small = isLarge() && Math.min(width, height) > 1 ? halved() : this;
        return HostJpegEncoder.encode(small.rgb, List.of(small.height, small.width, 3), PREVIEW_QUALITY)
                .toArray();
    }

    boolean isLarge() {
        return Math.max(width, height) > PREVIEW_SIDE * 3 / 2;
    }

    private Look halved() {
        int rowBytes = width / 2 * 3;
        byte[] half = new byte[rowBytes * (height / 2)];
        for (int y = 0; y < height / 2; y++) {
            for (int at = 0; at < rowBytes; at++) {
                int upper = 2 * y * width * 3 + 2 * at - at % 3;
                int lower = upper + width * 3;
                half[y * rowBytes + at] =
                        (byte) ((level(upper) + level(upper + 3) + level(lower) + level(lower + 3) + 2) / 4);
            }
        }
        return new Look(width / 2, height / 2, ByteSlice.of(half));
    }

    private int level(int at) {
        return rgb.array()[rgb.offset() + at] & 0xff;
    }
}
