/** Internal: {@code tensorfeed tail}, which shows events and saves tensors. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.tail;
