/** Turns results into Kafka records that fit their topics, and writes them. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.job.sink;
