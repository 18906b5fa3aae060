/**
 * What a model needs, and the geometry and arithmetic that follow from it. {@code Recipe} and the types of its
 * settings are public API; plans, taps and value tables are internal.
 */
package io.tensorfeed.recipe;
