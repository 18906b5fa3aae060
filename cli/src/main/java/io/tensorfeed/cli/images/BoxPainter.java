package io.tensorfeed.cli.images;

import io.tensorfeed.schemas.Detection;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Draws detections on a picture: a box in its class's colour, with its label and score. */
public final class BoxPainter {
    private static final int[] COLOURS = {0x30F070, 0xFF70C0, 0x40D0FF, 0xFFA030, 0xC0A0FF, 0xF0F040};
    private static final int INK = 0x000000;
    private static final int LONGEST_LABEL = 32;

    /** A line's width, and a letter's dot, grow by a pixel with each this many of the picture's longer side. */
    private static final int PIXELS_A_DOT = 400;

    private final BufferedImage image;
    private final double scale;
    private final int dot;

    /** {@code scale} is the image's size over that of the picture in which the boxes were found. */
    public BoxPainter(BufferedImage image, double scale) {
        this.image = image;
        this.scale = scale;
        dot = Math.max(2, Math.max(image.getWidth(), image.getHeight()) / PIXELS_A_DOT);
    }

    /** Where boxes overlap, the earlier one lies on top. */
    public void draw(List<Detection> boxes) {
        for (int i = boxes.size() - 1; i >= 0; i--) {
            draw(boxes.get(i));
        }
    }

    private void draw(Detection box) {
        int colour = COLOURS[Math.floorMod(box.classId(), COLOURS.length)];
        int left = (int) Math.round(box.x() * scale);
        int top = (int) Math.round(box.y() * scale);
        int width = (int) Math.round(box.width() * scale);
        int height = (int) Math.round(box.height() * scale);
        fill(left, top, width, dot, colour);
        fill(left, top + height - dot, width, dot, colour);
        fill(left, top, dot, height, colour);
        fill(left + width - dot, top, dot, height, colour);
        String label = Objects.requireNonNullElse(box.label(), "class " + box.classId());
        caption(
                new Lettering(String.format(Locale.ROOT, "%." + LONGEST_LABEL + "s %.2f", label, box.score())),
                left,
                top,
                colour);
    }

    /** Above the box's corner, or as near to that as the picture's edges allow. */
    private void caption(Lettering text, int boxLeft, int boxTop, int colour) {
        int width = (text.width() + 1) * dot;
        int height = (Lettering.HEIGHT + 2) * dot;
        int left = Math.max(0, Math.min(boxLeft, image.getWidth() - width));
        int top = Math.max(0, boxTop - height);
        fill(left, top, width, height, colour);
        for (int y = 0; y < Lettering.HEIGHT; y++) {
            for (int x = 0; x < text.width(); x++) {
                if (text.hasDot(x, y)) {
                    fill(left + (x + 1) * dot, top + (y + 1) * dot, dot, dot, INK);
                }
            }
        }
    }

    private void fill(int left, int top, int width, int height, int colour) {
        for (int y = Math.max(0, top); y < Math.min(image.getHeight(), top + height); y++) {
            for (int x = Math.max(0, left); x < Math.min(image.getWidth(), left + width); x++) {
                image.setRGB(x, y, colour);
            }
        }
    }
}
