/** Internal: what the job says of its streams and slots, for the console and {@code tensorfeed streams}. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.schemas.status;
