/** Internal: {@code tensorfeed tail}, which shows events and saves tensors. */
package io.tensorfeed.cli.tail;
