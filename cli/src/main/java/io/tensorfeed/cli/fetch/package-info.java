/** Internal: {@code tensorfeed fetch}, which saves the frame that an event is about. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.fetch;
