/** The properties of Kafka's clients, and questions to the brokers. */
@Internal
package io.tensorfeed.job.kafka;

import io.tensorfeed.schemas.Internal;
