package io.tensorfeed.engine;

import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.recipe.Cut;
import java.util.List;

/** A frame with all that is to be made of it: one or more cuts. */
public record Work(ValidFrame frame, List<Cut> cuts) {}
