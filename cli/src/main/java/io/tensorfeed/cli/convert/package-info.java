/** Internal: {@code tensorfeed convert} and the files that it writes. */
package io.tensorfeed.cli.convert;
