/** Internal: the benchmark. */
package io.tensorfeed.bench;
