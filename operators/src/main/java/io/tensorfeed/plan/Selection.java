package io.tensorfeed.plan;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.View;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tensors that a frame is to get, in order of recipe and then region, and the warnings about that. */
public record Selection(List<Target> targets, List<Finding> warnings) {
    /** 64 MiB of plans. Small tensors of many large regions are within every other limit. */
    private static final long MAX_WEIGHTS = 1 << 23;

    private static final long MAX_PIXELS_READ = 1 << 30;

    public static Selection of(List<Recipe> recipes, Frame frame, View picture) {
        Selection selection = new Selection(new ArrayList<>(), new ArrayList<>());
        boolean matched = false;
        for (Recipe recipe : recipes) {
            if (recipe.matches(frame.streamId())) {
                matched = true;
                if (frame.sequence() % recipe.every() == 0) {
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

    /** Rejects a frame whose tensors would take too much room, or too much memory or time to make. */
    public void requireAffordable(Limits limits) throws RejectedFrameException {
        long bytes = 0;
        long weights = 0;
        long pixels = 0;
        for (Target target : targets) {
            Geometry geometry = target.geometry();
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
        if (recipe.each() == Each.FRAME) {
            addTarget(recipe, null, null, new Rect(0, 0, picture.width(), picture.height()));
            return;
        }
        List<Region> regions = recipe.regions().isEmpty() ? frame.regions() : recipe.regions();
        for (int index = 0; index < regions.size(); index++) {
            Region region = regions.get(index);
            int left = Math.max(0, region.x());
            int top = Math.max(0, region.y());
            long width = Math.min(picture.width(), (long) region.x() + region.width()) - left;
            long height = Math.min(picture.height(), (long) region.y() + region.height()) - top;
            boolean empty = width < 1 || height < 1;
            if (!empty) {
                addTarget(recipe, index, region.id(), new Rect(left, top, (int) width, (int) height));
            }
            if (empty || width != region.width() || height != region.height()) {
                String pictureSize = "the picture of " + picture.width() + "x" + picture.height();
                String outcome = empty
                        ? "has no pixel in " + pictureSize + " and gives no tensor"
                        : "crosses the edge of " + pictureSize + " and was cut to " + width + "x" + height;
                warnings.add(Finding.of(
                                FindingCode.REGION_CLIPPED,
                                "region " + index + ", " + region.width() + "x" + region.height() + " at (" + region.x()
                                        + ", " + region.y() + "), " + outcome
                                        + "; give regions after crop and rotation")
                        .withRecipe(recipe.name(), index));
            }
        }
    }

    private void addTarget(Recipe recipe, @Nullable Integer region, @Nullable String id, Rect window) {
        targets.add(
                new Target(recipe, region, id, window, Geometry.of(recipe.sizing(), window.width(), window.height())));
    }
}
