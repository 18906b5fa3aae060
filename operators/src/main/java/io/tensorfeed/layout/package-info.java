/** Internal: pixel formats, and the proof that a frame's layout is safe to read. */
package io.tensorfeed.layout;
