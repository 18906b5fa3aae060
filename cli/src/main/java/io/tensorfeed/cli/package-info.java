/** Internal: the {@code tensorfeed} command. Its options and exit statuses are public; these classes are not. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli;
