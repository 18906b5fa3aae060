/** Internal: reads frame lists. Their format is public; these classes are not. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.framelist;
