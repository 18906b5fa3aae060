/** The arrays that tensors are written to, which a publisher owns. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.output;
