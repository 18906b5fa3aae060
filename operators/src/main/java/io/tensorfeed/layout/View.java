package io.tensorfeed.layout;

import io.tensorfeed.schemas.Rect;
import java.util.Objects;

/**
 * A rectangle of the stored frame, seen rotated and mirrored.
 *
 * @param transposed whether going across the view goes down or up the stored rows
 */
public record View(Axis across, Axis down, boolean transposed) {
    /** Position {@code i} of the view, below {@code length}, is stored position {@code origin + i * step}. */
    public record Axis(int origin, int step, int length) {
        public int stored(int position) {
            return origin + position * step;
        }

        private Axis reversed() {
            return new Axis(stored(length - 1), -step, length);
        }

        private Axis part(int from, int count) {
            Objects.checkFromIndexSize(from, count, length);
            return new Axis(stored(from), step, count);
        }
    }

    /** The picture: cropped, rotated clockwise, then mirrored. */
    static View of(Rect crop, int rotation, boolean mirror) {
        Axis x = new Axis(crop.x(), 1, crop.width());
        Axis y = new Axis(crop.y(), 1, crop.height());
        View rotated =
                switch (rotation) {
                    case 90 -> new View(y.reversed(), x, true);
                    case 180 -> new View(x.reversed(), y.reversed(), false);
                    case 270 -> new View(y, x.reversed(), true);
                    default -> new View(x, y, false);
                };
        return mirror ? new View(rotated.across.reversed(), rotated.down, rotated.transposed) : rotated;
    }

    public int width() {
        return across.length;
    }

    public int height() {
        return down.length;
    }

    /** A part of this view, which must lie inside it. */
    public View window(Rect part) {
        return new View(across.part(part.x(), part.width()), down.part(part.y(), part.height()), transposed);
    }
}
