/** Internal: runs a recipe's ONNX model on batches of tensors, and makes predictions of what it gives. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.model;
