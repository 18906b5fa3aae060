/** Internal: {@code tensorfeed convert} and the files that it writes. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.convert;
