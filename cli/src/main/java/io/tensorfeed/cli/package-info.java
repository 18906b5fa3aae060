/** Internal: the {@code tensorfeed} command. Its options and exit statuses are public; these classes are not. */
package io.tensorfeed.cli;
