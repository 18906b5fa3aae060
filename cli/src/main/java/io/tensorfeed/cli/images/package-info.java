/** Internal: writing image files, for the commands that make them. */
package io.tensorfeed.cli.images;
