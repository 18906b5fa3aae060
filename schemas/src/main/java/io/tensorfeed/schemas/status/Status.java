package io.tensorfeed.schemas.status;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Duration;

/**
 * A record of the status topic: how a stream or a slot stands. Each is repeated every {@link #PERIOD}, whether or not
 * it changed, so the end of the topic tells the state of the whole fleet.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = StreamStatus.class, name = "stream"),
    @JsonSubTypes.Type(value = SlotStatus.class, name = "slot")
})
public sealed interface Status permits StreamStatus, SlotStatus {
    Duration PERIOD = Duration.ofSeconds(5);

    /** When the job wrote it, by the job's clock. */
    long timeMillis();
}
