/** Internal: the plain-Java backend. Its arithmetic is the kernels', operation for operation. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cpu;
