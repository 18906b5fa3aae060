package io.tensorfeed.model;

import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.ModelOutput;
import java.util.List;

/** What came of giving one tensor to a model. */
public sealed interface Inference {
    /**
     * The model ran.
     *
     * @param boxes those that are kept, best first, still in the tensor's pixels
     * @param outputs those that the recipe publishes
     */
    record Done(List<Detection> boxes, List<ModelOutput> outputs) implements Inference {}

    /** The model fails on this tensor. The finding is {@code MODEL_FAILED}, with the recipe and no region. */
    record Failed(Finding finding) implements Inference {}
}
