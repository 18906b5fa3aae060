/** Internal: records as plain JSON, for every command that writes them. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.json;
