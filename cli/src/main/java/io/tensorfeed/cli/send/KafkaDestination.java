package io.tensorfeed.cli.send;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.client.FrameDroppedException;
import io.tensorfeed.schemas.client.FrameProducer;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Hands frames to the producer, and counts what becomes of each. */
final class KafkaDestination implements FrameDestination {
    private final FrameProducer producer;
    private final SendReport report;
    private final boolean live;
    private volatile boolean givenUp;

    /** @param live whether to outlast the brokers' outage, at the cost of the frames that it loses */
    KafkaDestination(FrameProducer producer, SendReport report, boolean live) {
        this.producer = producer;
        this.report = report;
        this.live = live;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the failure.
    public boolean send(Frame frame) {
        if (givenUp) {
            return false;
        }
        // The callback must not hold the frame, or its pixels would lie in memory beside the producer's copy.
        String streamId = frame.streamId();
        int length = frame.data().length();
        producer.send(frame).whenComplete((answer, failure) -> settle(streamId, length, failure));
        return true;
    }

    /** Whether a frame failed for a reason that every later one would share. */
    boolean hasGivenUp() {
        return givenUp;
    }

    private void settle(String streamId, int length, @Nullable Throwable failure) {
        if (failure == null) {
            report.sent(length);
        } else if (failure instanceof FrameDroppedException) {
            report.dropped();
        } else {
            if (!(failure instanceof RecordTooLargeException || (live && failure instanceof RetriableException))) {
                givenUp = true;
            }
            report.failed(streamId, String.valueOf(failure.getMessage()));
        }
    }
}
