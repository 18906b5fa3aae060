/** The properties of Kafka's clients, and questions to the brokers. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.job.kafka;
