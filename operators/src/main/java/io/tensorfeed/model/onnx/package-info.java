/** Internal: a thin binding to ONNX Runtime's C API, which unlike its Java API takes memory that is on a GPU. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.model.onnx;
