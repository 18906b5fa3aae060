/**
 * Internal: the Flink job, from Kafka to Kafka. The name of {@link io.tensorfeed.job.JobMain}, its options and the
 * operators' uids are public; the classes are not.
 */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.job;
