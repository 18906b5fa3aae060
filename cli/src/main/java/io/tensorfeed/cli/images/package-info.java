/** Internal: writing image files, for the commands that make them. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.images;
