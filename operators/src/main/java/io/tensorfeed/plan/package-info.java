/** What follows from a recipe and a picture's size: which tensors to make, their geometry and their arithmetic. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.plan;
