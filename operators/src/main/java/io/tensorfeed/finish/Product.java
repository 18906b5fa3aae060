package io.tensorfeed.finish;

import io.tensorfeed.model.Inference;
import io.tensorfeed.schemas.ByteSlice;

/** What a finisher made of a tensor. */
public sealed interface Product {
    /** The tensor as a JPEG file. */
    record Jpeg(ByteSlice file) implements Product {}

    /** What the recipe's model said, or why it failed. */
    record Inferred(Inference inference) implements Product {}
}
