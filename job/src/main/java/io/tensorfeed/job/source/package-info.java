/** Internal: Flink's Kafka source, taught to join segments and to wait for the schema registry. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.job.source;
