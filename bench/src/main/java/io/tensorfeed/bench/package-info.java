/** Internal: the benchmark. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.bench;
