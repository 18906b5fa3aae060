package io.tensorfeed.plan;

import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.recipe.Values;
import java.util.List;

/**
 * Every decision about turning a picture of one size into one recipe's tensor. The backends only carry it out, which is
 * why they agree. Immutable, and equal only to itself.
 */
public final class Plan {
    private final Values values;
    private final ValueTable table;
    private final Geometry geometry;
    private final Filter filter;
    private final Taps across;
    private final Taps down;

    public Plan(Recipe recipe, ValueTable table, Geometry geometry) {
        this.values = recipe.values();
        this.table = table;
        this.geometry = geometry;
        this.filter = Filter.of(recipe.interpolation(), geometry);
        this.across = filter.taps(geometry.across(), true);
        this.down = filter.taps(geometry.down(), false);
    }

    public Values values() {
        return values;
    }

    public ValueTable table() {
        return table;
    }

    public Geometry geometry() {
        return geometry;
    }

    public Taps across() {
        return across;
    }

    public Taps down() {
        return down;
    }

    public Arithmetic arithmetic(boolean deepInput) {
        return deepInput ? Arithmetic.FLOAT : filter.arithmetic();
    }

    /** Whether an output pixel reads at most 2x2 source pixels. If not, the samples read have no gaps. */
    public boolean hasTwoTaps() {
        return filter.arithmetic() == Arithmetic.OPENCV;
    }

    public List<Integer> shape() {
        return geometry.shape(values);
    }

    public int tensorBytes() {
        return Math.toIntExact(geometry.tensorBytes(values));
    }

    /** How many separate images the tensor is: one for each channel, or one of whole pixels. */
    public int planes() {
        return values.layout() == TensorLayout.CHW ? values.channels().count() : 1;
    }

    /** The bytes from a pixel to the next in a row. */
    public int pixelBytes() {
        return values.dtype().bytes() * values.channels().count() / planes();
    }

    /** The index of an element's first byte. Pixel (0, 0) is the first that is not padding. */
    public int indexOf(int channel, int x, int y) {
        int width = geometry.across().total();
        int pixel =
                (y + geometry.down().before()) * width + x + geometry.across().before();
        int channelStep =
                values.layout() == TensorLayout.CHW ? width * geometry.down().total() : 1;
        return pixel * pixelBytes() + channel * channelStep * values.dtype().bytes();
    }

    public long heapBytes() {
        return 512 + across.heapBytes() + down.heapBytes();
    }
}
