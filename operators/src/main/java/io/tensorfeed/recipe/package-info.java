/** Public API: a recipe, which says what tensors a model needs, and the types of its settings. */
package io.tensorfeed.recipe;
