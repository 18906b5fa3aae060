package io.tensorfeed.cli.demo;

import io.tensorfeed.cli.images.Images;
import io.tensorfeed.cli.tail.TensorPixels;
import io.tensorfeed.schemas.Tensor;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** A picture of pairs: what a camera saw on the left, and the tensor that came back on the right. */
final class ContactSheet {
    private static final int TILE = 320;
    private static final int GAP = 8;
    private static final int MARGIN = 28;
    private static final int PAIRS_ACROSS = 2;
    private static final int PAIR_WIDTH = 2 * TILE + GAP + MARGIN;

    private final BufferedImage image;

    ContactSheet(List<DemoCamera> cameras) {
        int rows = (cameras.size() + PAIRS_ACROSS - 1) / PAIRS_ACROSS;
        image = Images.paper(MARGIN + PAIRS_ACROSS * PAIR_WIDTH, MARGIN + rows * (TILE + MARGIN));
    }

    void draw(DemoRecord shot, Tensor tensor) {
        int left = MARGIN + shot.camera().index() % PAIRS_ACROSS * PAIR_WIDTH;
        int top = MARGIN + shot.camera().index() / PAIRS_ACROSS * (TILE + MARGIN);
        Scene scene = shot.scene();
        TensorPixels decoded = new TensorPixels(tensor);
        tile(left, top, scene.width(), scene.height(), scene::rgb);
        tile(left + TILE + GAP, top, decoded.width(), decoded.height(), decoded::rgb);
    }

    /** Shrinks a picture to fit the tile, centred. */
    private void tile(int left, int top, int width, int height, IntBinaryOperator pixel) {
        int longer = Math.max(width, height);
        int across = width * TILE / longer;
        int down = height * TILE / longer;
        int startX = left + (TILE - across) / 2;
        int startY = top + (TILE - down) / 2;
        for (int y = 0; y < down; y++) {
            for (int x = 0; x < across; x++) {
                image.setRGB(startX + x, startY + y, pixel.applyAsInt(x * width / across, y * height / down));
            }
        }
    }

    byte[] png() {
        return Images.encode(image, "png");
    }
}
