package io.tensorfeed.recipe;

import io.tensorfeed.settings.InvalidSettingException;
import java.io.Serializable;

/**
 * The size of the tiles that a picture is sliced into, in the picture's pixels. Immutable.
 *
 * @param overlap the fraction of a tile's side that it shares with the next tile
 */
public record Tiles(int width, int height, double overlap) implements Serializable {
    public static final double DEFAULT_OVERLAP = 0.2;

    public Tiles {
        InvalidSettingException.requireRange("width", width, 1, Sizing.MAX_SIDE);
        InvalidSettingException.requireRange("height", height, 1, Sizing.MAX_SIDE);
        if (!(overlap >= 0 && overlap < 1)) {
            throw new InvalidSettingException(
                    "overlap", "overlap is a fraction of a tile, at least 0 and below 1, not " + overlap);
        }
    }

    /** Pixels from a tile's left edge to that of the next. */
    public int stepAcross() {
        return width - (int) (overlap * width);
    }

    /** Pixels from a tile's top edge to that of the one below. */
    public int stepDown() {
        return height - (int) (overlap * height);
    }
}
