package io.tensorfeed.testing;

import io.tensorfeed.model.TinyModels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.Frame;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;

/** Pictures in which the tiny models find boxes, and recipes that use every kind of pass and finisher on them. */
public final class ColouredScenes {
    public static final Recipe DETECTOR = Recipe.builder("detector")
            .preset(Preset.YOLO)
            .size(96, 96)
            .padValue(0)
            .model(TinyModels.COLOURS)
            .build();
    public static final Recipe EMBEDDER = Recipe.builder("embedder")
            .each(Each.REGION)
            .regionsFrom("detector")
            .size(8, 8)
            .model(TinyModels.EMBEDDER)
            .build();
    public static final Recipe CROPS = Recipe.builder("crops")
            .each(Each.REGION)
            .regionsFrom("detector")
            .fit(Fit.NONE)
            .dtype(Dtype.UINT8)
            .layout(TensorLayout.HWC)
            .build();

    private ColouredScenes() {}

    /** Black, 96 by 64, with a red box of 10 by 6 at {@code x}, 8 and one of another colour at 40, 40. */
    public static BufferedImage picture(int x, int rgb) {
        BufferedImage image = new BufferedImage(96, 64, BufferedImage.TYPE_3BYTE_BGR);
        for (int at = 0; at < 60; at++) {
            image.setRGB(x + at % 10, 8 + at / 10, 0xff0000);
            image.setRGB(40 + at % 10, 40 + at / 10, rgb);
        }
        return image;
    }

    /** At 25 frames a second. */
    public static Frame.Builder frame(String stream, long sequence, int x, int rgb) {
        return Frame.builder(stream, sequence, "bgr24", 96, 64)
                .captureTimeMicros(1_800_000_000_000_000L + sequence * 40_000)
                .data(((DataBufferByte) picture(x, rgb).getRaster().getDataBuffer()).getData());
    }
}
