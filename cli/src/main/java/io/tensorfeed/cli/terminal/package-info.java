/** Internal: text that is safe to print. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.terminal;
