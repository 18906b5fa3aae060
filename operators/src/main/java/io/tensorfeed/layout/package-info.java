/** Internal: pixel formats, and the proof that a frame's layout is safe to read. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.layout;
