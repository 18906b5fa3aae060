/** Internal: what a stream's pictures, pace and findings say about its camera. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.health;
