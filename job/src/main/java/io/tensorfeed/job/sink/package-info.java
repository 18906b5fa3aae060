/** Turns results into Kafka records that fit their topics, and writes them. */
@Internal
package io.tensorfeed.job.sink;

import io.tensorfeed.schemas.Internal;
