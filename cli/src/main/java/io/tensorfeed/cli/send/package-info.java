/** Internal: {@code tensorfeed send}, which runs each source on a thread and sends its pictures as frames. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.send;
