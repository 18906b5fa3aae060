package io.tensorfeed.recipe;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Which of a stream's pictures a recipe converts. The order is {@code keyframes}, the recipe's {@code every},
 * {@code fps} and {@code motion}, each among the pictures that the one before let through. Immutable.
 *
 * @param keyframes whether to take only a video's entry points
 * @param fps takes the first picture in each interval of {@code 1 / fps} seconds of capture time; 0 for every picture
 * @param motion null to take a picture whether or not it has changed
 */
public record PictureChoice(
        boolean keyframes, double fps, @Nullable MotionSettings motion) implements Serializable {
    public static final PictureChoice ALL = new PictureChoice(false, 0, null);

    public PictureChoice {
        Ranges.require("fps", fps, 0, 1_000_000);
    }
}
