package io.tensorfeed.engine;

import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.recipe.Cut;
import io.tensorfeed.schemas.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A frame with all that is to be made of it: one or more cuts.
 *
 * @param source where the frame came from, to name it should the device fail
 */
public record Work(
        ValidFrame frame, List<Cut> cuts, @Nullable Source source) {
    public Work(ValidFrame frame, List<Cut> cuts) {
        this(frame, cuts, null);
    }
}
