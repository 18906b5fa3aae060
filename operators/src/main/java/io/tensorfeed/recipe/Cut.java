package io.tensorfeed.recipe;

import io.tensorfeed.layout.View;

/** One tensor's work: a window of the picture, and the plan for its size. */
public record Cut(View view, Plan plan) {}
