/** Internal: {@code tensorfeed fetch}, which saves the frame that an event is about. */
package io.tensorfeed.cli.fetch;
