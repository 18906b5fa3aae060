/** Internal: records as plain JSON, for every command that writes them. */
package io.tensorfeed.cli.json;
