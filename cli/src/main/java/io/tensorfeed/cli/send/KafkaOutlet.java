package io.tensorfeed.cli.send;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.client.FrameDroppedException;
import io.tensorfeed.schemas.client.FrameProducer;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Hands frames to the producer, and counts what becomes of each. */
final class KafkaOutlet implements Outlet {
    private final FrameProducer producer;
    private final Tally tally;
    private final boolean live;
    private volatile boolean hopeless;

    /** @param live whether to outlast the brokers' outage, at the cost of the frames that it loses */
    KafkaOutlet(FrameProducer producer, Tally tally, boolean live) {
        this.producer = producer;
        this.tally = tally;
        this.live = live;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the failure.
    public boolean send(Frame frame) {
        if (hopeless) {
            return false;
        }
        // The callback must not hold the frame, or its pixels would lie in memory beside the producer's copy.
        String streamId = frame.streamId();
        int length = frame.data().length();
        producer.send(frame).whenComplete((answer, failure) -> settle(streamId, length, failure));
        return true;
    }

    /** Whether a frame failed for a reason that every later one would share. */
    boolean isHopeless() {
        return hopeless;
    }

    private void settle(String streamId, int length, @Nullable Throwable failure) {
        if (failure == null) {
            tally.sent(length);
        } else if (failure instanceof FrameDroppedException) {
            tally.dropped();
        } else {
            if (!(failure instanceof RecordTooLargeException || (live && failure instanceof RetriableException))) {
                hopeless = true;
            }
            tally.failed(streamId, String.valueOf(failure.getMessage()));
        }
    }
}
