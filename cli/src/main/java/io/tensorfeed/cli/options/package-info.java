/** Internal: options that several commands share. */
package io.tensorfeed.cli.options;
