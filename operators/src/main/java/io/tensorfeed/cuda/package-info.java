/** Internal: the CUDA backend. It schedules a frame's chunks on streams, and knows the driver only by its interface. */
package io.tensorfeed.cuda;
