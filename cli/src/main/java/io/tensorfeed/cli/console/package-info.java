/** Internal: the console's server. Its page is among this package's resources. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.console;
