package io.tensorfeed.recipe;

import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.InvalidSettingException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a recipe cuts its tiles or regions from a picture. Immutable.
 *
 * @param tiles null unless the recipe makes a tensor for each tile
 * @param regionsFrom the name of the earlier recipe whose detections are the regions; null for none
 * @param margin each side of a region moves out by this fraction of its width or height, to the nearest pixel
 * @param minSize a region that is narrower or lower than this, before its margin, gives no tensor
 */
public record PictureParts(@Nullable Tiles tiles, @Nullable String regionsFrom, double margin, int minSize)
        implements Serializable {

    public static final PictureParts DEFAULT = new PictureParts(null, null, 0, 0);

    public PictureParts {
        Ranges.require("margin", margin, 0, 4);
        InvalidSettingException.requireRange("minSize", minSize, 0, Sizing.MAX_SIDE);
    }

    void requireFits(Each each) {
        if (each == Each.TILE && tiles == null) {
            throw new InvalidSettingException("each", "each: tile needs tiles, as in tiles: {width: 640, height: 640}");
        }
        refuseIf(tiles != null && each != Each.TILE, "tiles", "tile");
        refuseIf(regionsFrom != null && each != Each.REGION, "regions", "region");
        refuseIf(margin != 0 && each != Each.REGION, "margin", "region");
        refuseIf(minSize != 0 && each != Each.REGION, "minSize", "region");
    }

    void requireDetectorAmong(List<Recipe> earlier) {
        List<String> detectors = earlier.stream()
                .filter(recipe -> recipe.output().detections() != null)
                .map(Recipe::name)
                .toList();
        if (regionsFrom != null && !detectors.contains(regionsFrom)) {
            throw new InvalidSettingException(
                    "regions",
                    Text.quote(regionsFrom) + " is not an earlier recipe whose model has detections; "
                            + (detectors.isEmpty()
                                    ? "put one before this recipe"
                                    : "use one of " + String.join(", ", detectors)));
        }
    }

    private static void refuseIf(boolean idle, String key, String each) {
        if (idle) {
            throw new InvalidSettingException(key, key + " needs each: " + each);
        }
    }
}
