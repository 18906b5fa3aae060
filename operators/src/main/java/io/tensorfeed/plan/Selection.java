package io.tensorfeed.plan;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.View;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.PictureParts;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.Tiles;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tensors that a frame is to get, in order of recipe and then region, and the warnings about that. */
public record Selection(List<Target> targets, List<Finding> warnings) {
    /** 64 MiB of plans. Small tensors of many large regions are within every other limit. */
    private static final long MAX_WEIGHTS = 1 << 23;

    private static final long MAX_PIXELS_READ = 1 << 30;

    /** The most that {@code limits.maxSide} can be. A fit that keeps the aspect ratio can stretch a sliver past it. */
    private static final int MAX_RESIZED_SIDE = 65_535;

    /** A recipe that takes its regions from a detector gets no target here, but later from {@link #ofRegions}. */
    public static Selection of(List<Recipe> recipes, Frame frame, View picture) {
        return of(recipes, frame, picture, recipe -> frame.sequence() % recipe.every() == 0);
    }

    /** As {@link #of(List, Frame, View)}, for those of the matching recipes that have chosen the picture. */
    public static Selection of(List<Recipe> recipes, Frame frame, View picture, Predicate<Recipe> chosen) {
        Selection selection = new Selection(new ArrayList<>(), new ArrayList<>());
        boolean matched = false;
        for (Recipe recipe : recipes) {
            if (recipe.matches(frame.streamId())) {
                matched = true;
                if (chosen.test(recipe)) {
                    selection.add(recipe, frame, picture);
                }
            }
        }
        if (!matched) {
            selection.warnings.add(Finding.of(
                    FindingCode.NO_RECIPE,
                    "no recipe matches stream " + Text.quote(frame.streamId()) + "; add it to a recipe's streams"));
        }
        return selection;
    }

    /** The tensors of one recipe for the boxes that its detector found, which are in whole pixels of the picture. */
    public static Selection ofRegions(Recipe recipe, List<Region> regions, View picture) {
        Selection selection = new Selection(new ArrayList<>(), new ArrayList<>());
        selection.addRegions(recipe, regions, picture);
        return selection;
    }

    /** Rejects a frame whose tensors would take too much room, or too much memory or time to make. */
    public void requireAffordable(Limits limits) throws RejectedFrameException {
        long bytes = 0;
        long weights = 0;
        long pixels = 0;
        for (Target target : targets) {
            Integer index = target.region();
            if (target.recipe().each() == Each.TILE && index != null && index >= limits.maxRegions()) {
                throw new RejectedFrameException(
                        FindingCode.TOO_LARGE,
                        "the recipe " + Text.quote(target.recipe().name()) + " slices the picture into more than "
                                + limits.maxRegions()
                                + " tiles; use larger tiles or less overlap, or raise limits.maxRegions");
            }
            Geometry geometry = target.geometry();
            int side = Math.max(geometry.across().kept(), geometry.down().kept());
            if (side > MAX_RESIZED_SIDE) {
                throw new RejectedFrameException(
                        FindingCode.TOO_LARGE,
                        "the recipe " + Text.quote(target.recipe().name()) + " would resize a side to " + side
                                + " pixels, past the limit of " + MAX_RESIZED_SIDE
                                + "; give it a longSide or another fit");
            }
            Filter filter = Filter.of(target.recipe().interpolation(), geometry);
            long across = filter.weightCount(geometry.across());
            long down = filter.weightCount(geometry.down());
            bytes += geometry.tensorBytes(target.recipe().values());
            weights += across + down;
            pixels += Math.min(across, geometry.across().source())
                    * Math.min(down, geometry.down().source());
        }
        RejectedFrameException.requireWithin(
                bytes, limits.maxTensorBytes(), "bytes of tensors", "limits.maxTensorBytes");
        if (weights > MAX_WEIGHTS || pixels > MAX_PIXELS_READ) {
            throw new RejectedFrameException(
                    FindingCode.TOO_LARGE,
                    "the frame's " + targets.size() + " tensors would read " + pixels
                            + " pixels with " + weights + " filter weights, past the limits of " + MAX_PIXELS_READ
                            + " and " + MAX_WEIGHTS
                            + "; send fewer or smaller regions");
        }
    }

    private void add(Recipe recipe, Frame frame, View picture) {
        Tiles tiles = recipe.parts().tiles();
        if (tiles != null) {
            Tiling tiling = new Tiling(tiles, picture.width(), picture.height());
            // One tile past the highest limit is enough for the frame to be rejected, and there may be millions.
            long count = Math.min(tiling.count(), Limits.MOST_REGIONS + 1);
            for (int index = 0; index < count; index++) {
                addTarget(recipe, index, null, tiling.tile(index));
            }
        } else if (recipe.each() == Each.FRAME) {
            addTarget(recipe, null, null, new Rect(0, 0, picture.width(), picture.height()));
        } else if (recipe.parts().regionsFrom() == null) {
            addRegions(recipe, recipe.regions().isEmpty() ? frame.regions() : recipe.regions(), picture);
        }
    }

    private void addRegions(Recipe recipe, List<Region> regions, View picture) {
        PictureParts parts = recipe.parts();
        for (int index = 0; index < regions.size(); index++) {
            Region region = regions.get(index);
            if (parts.minSize() > 0 && Math.min(region.width(), region.height()) < parts.minSize()) {
                continue;
            }
            Rect inside = window(region, 0, picture);
            if (inside != null) {
                addTarget(recipe, index, region.id(), Objects.requireNonNull(window(region, parts.margin(), picture)));
            }
            if (inside == null || inside.width() != region.width() || inside.height() != region.height()) {
                warnings.add(clipped(index, region, inside, picture).withRecipe(recipe.name(), index));
            }
        }
    }

    /** The region, grown by its margin and cut to the picture; null if that leaves no pixel. */
    private static @Nullable Rect window(Region region, double margin, View picture) {
        long across = Math.round(margin * region.width());
        long down = Math.round(margin * region.height());
        long left = Math.max(0, region.x() - across);
        long top = Math.max(0, region.y() - down);
        long width = Math.min(picture.width(), across + region.x() + region.width()) - left;
        long height = Math.min(picture.height(), down + region.y() + region.height()) - top;
        return width < 1 || height < 1 ? null : new Rect((int) left, (int) top, (int) width, (int) height);
    }

    private static Finding clipped(int index, Region region, @Nullable Rect inside, View picture) {
        String pictureSize = "the picture of " + picture.width() + "x" + picture.height();
        String outcome = inside == null
                ? "has no pixel in " + pictureSize + " and gives no tensor"
                : "crosses the edge of " + pictureSize + " and was cut to " + inside.width() + "x" + inside.height();
        return Finding.of(
                FindingCode.REGION_CLIPPED,
                "region " + index + ", " + region.width() + "x" + region.height() + " at (" + region.x() + ", "
                        + region.y() + "), " + outcome + "; give regions after crop and rotation");
    }

    private void addTarget(Recipe recipe, @Nullable Integer region, @Nullable String id, Rect window) {
        targets.add(
                new Target(recipe, region, id, window, Geometry.of(recipe.sizing(), window.width(), window.height())));
    }
}
