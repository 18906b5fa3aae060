/** The pinned and device buffers of frames in flight, and how slots share a full GPU. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cuda.memory;
