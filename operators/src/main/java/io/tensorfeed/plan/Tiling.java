package io.tensorfeed.plan;

import io.tensorfeed.recipe.Tiles;
import io.tensorfeed.schemas.Rect;

/** A picture's tiles as SAHI slices them: row by row, with the last of a row or column moved back to end at the edge. */
record Tiling(Tiles tiles, int width, int height) {
    long count() {
        return (long) columns() * count(height, tiles.height(), tiles.stepDown());
    }

    Rect tile(int index) {
        int tileWidth = Math.min(width, tiles.width());
        int tileHeight = Math.min(height, tiles.height());
        return new Rect(
                Math.min(index % columns() * tiles.stepAcross(), width - tileWidth),
                Math.min(index / columns() * tiles.stepDown(), height - tileHeight),
                tileWidth,
                tileHeight);
    }

    private int columns() {
        return count(width, tiles.width(), tiles.stepAcross());
    }

    private static int count(int picture, int tile, int step) {
        return 1 + (Math.max(0, picture - tile) + step - 1) / step;
    }
}
