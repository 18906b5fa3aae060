package io.tensorfeed.plan;

import io.tensorfeed.recipe.Align;
import io.tensorfeed.recipe.Border;
import io.tensorfeed.recipe.CropRounding;
import io.tensorfeed.recipe.SizeRules;
import io.tensorfeed.recipe.Sizing;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.recipe.Values;
import java.util.List;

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
                    case SHORT_SIDE -> byShortSide(sizing, width, height);
                    case LEAST_CHANGE -> {
                        double across = (double) sizing.width() / width;
                        double down = (double) sizing.height() / height;
                        double ratio = Math.abs(1 - across) < Math.abs(1 - down) ? across : down;
                        yield new Geometry(
                                whole(width, nearestMultiple(sizing.rules(), ratio * width)),
                                whole(height, nearestMultiple(sizing.rules(), ratio * height)));
                    }
                };
        Border border = sizing.border();
        return new Geometry(
                paddedToMultiple(sizing.rules(), fitted.across).padded(border.left(), border.right()),
                paddedToMultiple(sizing.rules(), fitted.down).padded(border.top(), border.bottom()));
    }

    public List<Integer> shape(Values values) {
        int channels = values.channels().count();
        return values.layout() == TensorLayout.CHW
                ? List.of(channels, down.total(), across.total())
                : List.of(down.total(), across.total(), channels);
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
        double rounded =
                switch (sizing.rules().sizeRounding()) {
                    case HALF_EVEN -> Math.rint(source * ratio);
                    case HALF_UP -> Math.floor(source * ratio + 0.5);
                    case FLOOR -> Math.floor(source * ratio);
                };
        int resized = Math.max(1, (int) rounded);
        int spare = sizing.stride() == 0 ? room - resized : (room - resized) % sizing.stride();
        int before = sizing.align() == Align.CENTER ? spare / 2 : 0;
        return whole(source, resized).padded(before, spare - before);
    }

    /**
     * Follows Hugging Face step by step. Where the shorter side already has its size, it leaves the picture alone,
     * though the longer side may then be a little past {@code longSide}.
     */
    private static Geometry byShortSide(Sizing sizing, int width, int height) {
        double shorter = Math.min(width, height);
        double longer = Math.max(width, height);
        int limit = sizing.rules().longSide();
        boolean limited = limit != 0 && longer / shorter * sizing.shortSide() > limit;
        double exact = limited ? limit * shorter / longer : sizing.shortSide();
        double newShorter = Math.rint(exact);
        double newLonger = newShorter == shorter ? longer : Math.floor(exact * longer / shorter);
        return new Geometry(
                inSquare(sizing.rules(), width, width < height ? newShorter : newLonger),
                inSquare(sizing.rules(), height, width < height ? newLonger : newShorter));
    }

    private static Span inSquare(SizeRules rules, int source, double size) {
        int resized = nearestMultiple(rules, size);
        int room = rules.padTo() == 0 ? resized : rules.padTo();
        return whole(source, Math.min(resized, room)).padded(0, Math.max(0, room - resized));
    }

    private static int nearestMultiple(SizeRules rules, double size) {
        int multiple = Math.max(1, rules.multipleOf());
        return Math.max(1, (int) Math.rint(size / multiple)) * multiple;
    }

    private static Span paddedToMultiple(SizeRules rules, Span span) {
        int spare = rules.paddingToMultiple(span.total());
        return span.padded(spare / 2, spare - spare / 2);
    }

    private static Span cropped(Sizing sizing, int source, int shorter, int kept) {
        int resized = (int) ((long) sizing.shortSide() * source / shorter);
        int margin = resized - kept;
        int skipped = sizing.cropRounding() == CropRounding.FLOOR ? margin / 2 : (int) Math.rint(margin / 2.0);
        return new Span(source, resized, skipped, kept, 0, 0);
    }
}
