package io.tensorfeed.cli.send;

import io.tensorfeed.cli.framelist.FrameList;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.client.FrameProducer;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.common.errors.RecordTooLargeException;

/** Sends a frame list, and accounts for every line of it. */
final class FrameListSender {
    private static final int MAX_IN_FLIGHT = 64;

    private record Sent(long line, Future<?> answer) {}

    private final FrameProducer producer;
    private final PrintWriter err;
    private final Deque<Sent> inFlight = new ArrayDeque<>();
    private long sent;
    private long failed;

    /** Set by a failure that is not one frame's own, and that every later frame would wait for in turn. */
    private boolean givenUp;

    FrameListSender(FrameProducer producer, PrintWriter err) {
        this.producer = producer;
        this.err = err;
    }

    /** Returns whether the brokers acknowledged every line. */
    boolean sendAll(FrameList frames, String topic) throws IOException, InterruptedException {
        for (FrameInput input = frames.next(); input != null; input = frames.next()) {
            if (givenUp) {
                failed++;
                err.println("not sent: line " + frames.line() + ", and any after it");
                break;
            }
            if (input instanceof FrameInput.Parsed parsed) {
                inFlight.add(new Sent(frames.line(), producer.send(parsed.frame())));
            } else if (input instanceof FrameInput.Refused refused) {
                failed++;
                err.println("not sent: " + refused.error().message());
            }
            while (inFlight.size() > MAX_IN_FLIGHT
                    || (!inFlight.isEmpty() && inFlight.getLast().answer().isDone())) {
                settle(inFlight.remove());
            }
        }
        while (!inFlight.isEmpty()) {
            settle(inFlight.remove());
        }
        err.println("Sent " + sent + " frame(s) to " + Text.quote(topic)
                + (failed == 0 ? "." : givenUp ? ", and gave up." : "; " + failed + " could not be sent."));
        return failed == 0;
    }

    private void settle(Sent frame) throws InterruptedException {
        try {
            frame.answer().get();
            sent++;
        } catch (ExecutionException e) {
            failed++;
            boolean tooLarge = e.getCause() instanceof RecordTooLargeException;
            givenUp |= !tooLarge;
            err.println("not sent: line " + frame.line() + ": "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage()
                    + (tooLarge ? " See the topic's max.message.bytes and the producer's max.request.size." : ""));
        }
    }
}
