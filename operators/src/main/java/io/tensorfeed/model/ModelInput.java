package io.tensorfeed.model;

import io.tensorfeed.schemas.ByteSlice;
import java.util.List;

/** One contiguous tensor of the recipe's type. Its memory must stay as it is until its future is complete. */
public sealed interface ModelInput {
    /** Without a batch dimension. */
    List<Integer> shape();

    record OnHost(List<Integer> shape, ByteSlice data) implements ModelInput {}

    record OnDevice(List<Integer> shape, long address) implements ModelInput {}
}
