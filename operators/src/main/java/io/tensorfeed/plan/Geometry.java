package io.tensorfeed.plan;

import io.tensorfeed.recipe.Align;
import io.tensorfeed.recipe.Border;
import io.tensorfeed.recipe.CropRounding;
import io.tensorfeed.recipe.Sizing;
import io.tensorfeed.recipe.Values;

/** Where a picture of some size goes in a recipe's tensor. */
public record Geometry(Span across, Span down) {
    public static Geometry of(Sizing sizing, int width, int height) {
        Geometry fitted =
                switch (sizing.fit()) {
                    case NONE -> new Geometry(whole(width, width), whole(height, height));
                    case STRETCH -> new Geometry(whole(width, sizing.width()), whole(height, sizing.height()));
                    case LETTERBOX -> {
                        double ratio = Math.min((double) sizing.width() / width, (double) sizing.height() / height);
                        double used = sizing.upscale() ? ratio : Math.min(ratio, 1);
                        yield new Geometry(
                                boxed(sizing, width, used, sizing.width()),
                                boxed(sizing, height, used, sizing.height()));
                    }
                    case CENTER_CROP -> {
                        int shorter = Math.min(width, height);
                        yield new Geometry(
                                cropped(sizing, width, shorter, sizing.width()),
                                cropped(sizing, height, shorter, sizing.height()));
                    }
                };
        Border border = sizing.border();
        return new Geometry(
                fitted.across.padded(border.left(), border.right()), fitted.down.padded(border.top(), border.bottom()));
    }

    public long tensorBytes(Values values) {
        return (long) across.total()
                * down.total()
                * values.channels().count()
                * values.dtype().bytes();
    }

    private static Span whole(int source, int resized) {
        return new Span(source, resized, 0, resized, 0, 0);
    }

    private static Span boxed(Sizing sizing, int source, double ratio, int room) {
        int resized = Math.max(1, (int) Math.rint(source * ratio));
        int spare = sizing.stride() == 0 ? room - resized : (room - resized) % sizing.stride();
        int before = sizing.align() == Align.CENTER ? spare / 2 : 0;
        return whole(source, resized).padded(before, spare - before);
    }

    private static Span cropped(Sizing sizing, int source, int shorter, int kept) {
        int resized = (int) ((long) sizing.shortSide() * source / shorter);
        int margin = resized - kept;
        int skipped = sizing.cropRounding() == CropRounding.FLOOR ? margin / 2 : (int) Math.rint(margin / 2.0);
        return new Span(source, resized, skipped, kept, 0, 0);
    }
}
