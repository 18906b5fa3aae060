/** Internal: options that several commands share. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.options;
