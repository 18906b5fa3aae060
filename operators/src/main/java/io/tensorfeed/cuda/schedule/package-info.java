/** Works out the copies and launches that make a frame's tensors, and runs them on streams. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cuda.schedule;
