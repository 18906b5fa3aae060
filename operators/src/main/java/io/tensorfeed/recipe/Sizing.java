package io.tensorfeed.recipe;

import static io.tensorfeed.settings.InvalidSettingException.requireRange;

import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Spelling;
import java.io.Serializable;

/**
 * The settings of a recipe that decide where pixels go. Those that {@code fit} does not use are reset, so that two
 * recipes with the same effect are equal. Immutable. The constructor throws {@link InvalidSettingException} for a value
 * that cannot work.
 *
 * @param stride letterbox padding stops at a multiple of this; 0 for none
 */
public record Sizing(
        Fit fit,
        int width,
        int height,
        Align align,
        int stride,
        boolean upscale,
        int shortSide,
        CropRounding cropRounding,
        Border border,
        SizeRules rules)
        implements Serializable {
    /** The most pixels that any size in a recipe may have. */
    public static final int MAX_SIDE = 16_384;

    public Sizing {
        if (fit == Fit.NONE || fit == Fit.SHORT_SIDE) {
            width = 0;
            height = 0;
        } else {
            requireSize("width", width, fit);
            requireSize("height", height, fit);
        }
        if (fit == Fit.LETTERBOX) {
            requireRange("stride", stride, 0, MAX_SIDE);
        } else {
            align = Align.CENTER;
            stride = 0;
            upscale = true;
        }
        if (fit == Fit.CENTER_CROP) {
            requireSize("shortSide", shortSide, fit);
            if (Math.max(width, height) > shortSide) {
                throw new InvalidSettingException(
                        "shortSide",
                        "a crop of " + width + "x" + height + " is larger than the short side of " + shortSide
                                + "; raise shortSide or crop less");
            }
        } else {
            if (fit == Fit.SHORT_SIDE) {
                requireSize("shortSide", shortSide, fit);
            } else {
                shortSide = 0;
            }
            cropRounding = CropRounding.HALF_EVEN;
        }
        for (int side : new int[] {border.left(), border.top(), border.right(), border.bottom()}) {
            requireRange("border", side, 0, MAX_SIDE);
        }
        rules = rules.usedBy(fit);
    }

    /** A sizing with {@link SizeRules#NONE}. */
    public Sizing(
            Fit fit,
            int width,
            int height,
            Align align,
            int stride,
            boolean upscale,
            int shortSide,
            CropRounding cropRounding,
            Border border) {
        this(fit, width, height, align, stride, upscale, shortSide, cropRounding, border, SizeRules.NONE);
    }

    /** Whether the tensors have one size, whatever the picture's. */
    public boolean isFixed() {
        return largestWidth() != 0 && (stride == 0 || stride >= Math.max(width, height));
    }

    /** Whether a tensor can have padding. */
    public boolean pads() {
        return fit == Fit.LETTERBOX
                || !border.equals(Border.NONE)
                || rules.padTo() != 0
                || rules.padToMultipleOf() != 0;
    }

    /** The width of the widest tensor, with all its padding; 0 where the picture's size decides it. */
    public int largestWidth() {
        return largest(width, border.left() + border.right());
    }

    /** The height of the highest tensor, with all its padding; 0 where the picture's size decides it. */
    public int largestHeight() {
        return largest(height, border.top() + border.bottom());
    }

    private int largest(int side, int borders) {
        int fitted =
                switch (fit) {
                    case STRETCH, LETTERBOX, CENTER_CROP -> side;
                    case SHORT_SIDE -> rules.padTo();
                    case NONE, LEAST_CHANGE -> 0;
                };
        return fitted == 0 ? 0 : fitted + rules.paddingToMultiple(fitted) + borders;
    }

    private static void requireSize(String key, int value, Fit fit) {
        if (value == 0) {
            throw new InvalidSettingException(key, "fit: " + Spelling.of(fit) + " needs a " + key + " of 1 or more");
        }
        requireRange(key, value, 1, MAX_SIDE);
    }
}
