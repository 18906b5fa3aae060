package io.tensorfeed.plan;

import io.tensorfeed.layout.View;

/** One tensor's work: a window of the picture, and the plan for its size. */
public record TensorTask(View view, Plan plan) {}
