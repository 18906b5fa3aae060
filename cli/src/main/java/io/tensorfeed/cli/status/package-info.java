/** Internal: reads the status topic into a picture of the fleet, which {@code streams} and the console show. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.status;
