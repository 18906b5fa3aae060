package io.tensorfeed.cli.demo;

import io.tensorfeed.cli.images.BoxPainter;
import io.tensorfeed.cli.images.Images;
import io.tensorfeed.cli.images.TensorPixels;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** A picture of pairs: what a camera saw, with the model's boxes, and to its right the tensor that came back. */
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
        TensorPixels decoded = new TensorPixels(tensor);
        tile(shot.camera(), TILE + GAP, decoded.width(), decoded.height(), decoded::rgb);
    }

    void draw(DemoRecord shot, Prediction prediction) {
        Scene scene = shot.scene();
        BufferedImage picture = tile(shot.camera(), 0, scene.width(), scene.height(), scene::rgb);
        new BoxPainter(picture, (double) picture.getWidth() / scene.width()).draw(prediction.detections());
    }

    /** Shrinks a picture to fit the tile, centred, and returns the part of the sheet that it covers. */
    private BufferedImage tile(DemoCamera camera, int indent, int width, int height, IntBinaryOperator pixel) {
        int left = MARGIN + camera.index() % PAIRS_ACROSS * PAIR_WIDTH + indent;
        int top = MARGIN + camera.index() / PAIRS_ACROSS * (TILE + MARGIN);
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
        return image.getSubimage(startX, startY, across, down);
    }

    byte[] png() {
        return Images.encode(image, "png");
    }
}
