/** Internal: the CUDA backend. It schedules a frame's chunks on streams, and knows the driver only by its interface. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cuda;
