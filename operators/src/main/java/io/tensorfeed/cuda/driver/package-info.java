/**
 * Internal: the little of the CUDA driver that the engine needs. Every call but {@code Driver}'s own needs its context
 * to be current on the calling thread.
 */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cuda.driver;
