package io.tensorfeed.cli.doctor;

import io.tensorfeed.cli.images.Images;
import io.tensorfeed.layout.RawFrame;
import java.awt.image.BufferedImage;
import org.jspecify.annotations.Nullable;

/** A PNG that shows a raw file twice: as it was declared, and as it is suggested. */
final class SideBySide {
    private static final int LONGEST_SIDE = 960;
    private static final int MARGIN = 12;

    private SideBySide() {}

    /** A reading that is null leaves its half empty. */
    static byte[] png(@Nullable RawFrame left, @Nullable RawFrame right) {
        int width = Math.max(width(left), width(right));
        int height = Math.max(height(left), height(right));
        int step = (Math.max(width, height) + LONGEST_SIDE - 1) / LONGEST_SIDE;
        int half = (width + step - 1) / step + MARGIN;
        BufferedImage image = Images.paper(2 * half + MARGIN, (height + step - 1) / step + 2 * MARGIN);
        draw(left, step, image, MARGIN);
        draw(right, step, image, MARGIN + half);
        return Images.encode(image, "png");
    }

    private static void draw(@Nullable RawFrame frame, int step, BufferedImage image, int left) {
        if (frame == null) {
            return;
        }
        Rendering rendering = new Rendering(frame);
        for (int y = 0; y < height(frame); y += step) {
            for (int x = 0; x < width(frame); x += step) {
                image.setRGB(left + x / step, MARGIN + y / step, rendering.rgb(x, y));
            }
        }
    }

    private static int width(@Nullable RawFrame frame) {
        return frame == null ? 1 : frame.raster().width();
    }

    private static int height(@Nullable RawFrame frame) {
        return frame == null ? 1 : frame.raster().height();
    }
}
