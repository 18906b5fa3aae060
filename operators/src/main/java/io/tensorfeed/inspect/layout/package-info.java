/** Finds frames whose pixels fit another pitch, chroma offset or format better than the declared one. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.inspect.layout;
