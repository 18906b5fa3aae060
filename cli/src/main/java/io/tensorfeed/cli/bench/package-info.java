/** Internal: the benchmark. */
package io.tensorfeed.cli.bench;
