package io.tensorfeed.recipe;

import static io.tensorfeed.settings.InvalidSettingException.requireRange;

import io.tensorfeed.settings.InvalidSettingException;
import java.io.Serializable;

/**
 * How the size that a fit gives is limited, rounded and padded. A number that is not used is 0. Immutable.
 *
 * @param longSide under {@link Fit#SHORT_SIDE}, the picture is made smaller where its longer side would pass this
 * @param multipleOf under {@link Fit#SHORT_SIDE} and {@link Fit#LEAST_CHANGE}, each side is resized to the nearest
 *     multiple of this
 * @param sizeRounding under {@link Fit#LETTERBOX}
 * @param padTo under {@link Fit#SHORT_SIDE}, the right and the bottom are padded to make a square of this side
 * @param padToMultipleOf under any fit, both ends of each side are then padded to reach a multiple of this
 */
public record SizeRules(int longSide, int multipleOf, SizeRounding sizeRounding, int padTo, int padToMultipleOf)
        implements Serializable {

    public static final SizeRules NONE = new SizeRules(0, 0, SizeRounding.HALF_EVEN, 0, 0);

    public SizeRules {
        requireRange("longSide", longSide, 0, Sizing.MAX_SIDE);
        requireRange("multipleOf", multipleOf, 0, Sizing.MAX_SIDE);
        requireRange("padTo", padTo, 0, Sizing.MAX_SIDE);
        requireRange("padToMultipleOf", padToMultipleOf, 0, Sizing.MAX_SIDE);
        multipleOf = multipleOf == 1 ? 0 : multipleOf;
        padToMultipleOf = padToMultipleOf == 1 ? 0 : padToMultipleOf;
    }

    /** The pixels that {@code padToMultipleOf} adds to a side of this length. */
    public int paddingToMultiple(int side) {
        return padToMultipleOf == 0 ? 0 : Math.floorMod(-side, padToMultipleOf);
    }

    /** These rules, without those that the fit does not use. */
    SizeRules usedBy(Fit fit) {
        boolean shortSide = fit == Fit.SHORT_SIDE;
        if (shortSide && padTo != 0 && (longSide == 0 || longSide > padTo)) {
            throw new InvalidSettingException(
                    "padTo", "padTo needs a longSide of " + padTo + " or less, so that every picture fits");
        }
        return new SizeRules(
                shortSide ? longSide : 0,
                shortSide || fit == Fit.LEAST_CHANGE ? multipleOf : 0,
                fit == Fit.LETTERBOX ? sizeRounding : SizeRounding.HALF_EVEN,
                shortSide ? padTo : 0,
                padToMultipleOf);
    }
}
