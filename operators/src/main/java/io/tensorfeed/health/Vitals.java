package io.tensorfeed.health;

import io.tensorfeed.layout.Utf8;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.schemas.status.StreamStatus.Reason;
import io.tensorfeed.schemas.status.StreamStatus.State;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of one stream's health. Times are by the job's clock, unless they are said to be a record's. */
public final class Vitals {
    /** The faults that last for a span, worst first. */
    public static final List<FindingCode> FAULTS = List.of(
            FindingCode.STREAM_SILENT,
            FindingCode.DARK,
            FindingCode.FROZEN_SCENE,
            FindingCode.OUT_OF_FOCUS,
            FindingCode.RATE_LOW);

    private static final int MOST_MESSAGE_BYTES = 1024;

    public final Pace pace = new Pace();
    public final PictureJudge pictures = new PictureJudge();
    public final LookSchedule.Turn turn = new LookSchedule.Turn();

    private final Map<FindingCode, Reason> faults = new EnumMap<>(FindingCode.class);
    private Tally tally = new Tally();
    private State byEvents = State.OK;
    private State state = State.OK;
    private long sinceMillis;
    private long lastFrameMillis;
    private boolean ended;
    private @Nullable Reason lastReason;

    /** Counts a record as it arrives, which may bring a verdict on the rate. */
    public Optional<Verdict> hear(long nowMillis, long recordMillis) {
        assumeHeard(nowMillis);
        lastFrameMillis = nowMillis;
        ended = false;
        tally.records++;
        return pace.count(recordMillis);
    }

    /** The record that was just heard ends the stream, until another comes. */
    public void hearEnd() {
        ended = true;
    }

    public boolean hasEnded() {
        return ended;
    }

    /** Gives a stream with no known past one that starts now. */
    public void assumeHeard(long nowMillis) {
        if (lastFrameMillis == 0) {
            lastFrameMillis = nowMillis;
            sinceMillis = nowMillis;
        }
    }

    /** Counts a frame's event as it is published. A warning does not hide why the wanted pictures fail. */
    public void count(FrameEvent event, boolean wanted, long nowMillis) {
        tally.add(event, wanted);
        if (!event.findings().isEmpty() && !(event.status().equals(FrameEvent.ACCEPTED) && tally.failsWhatIsWanted())) {
            Finding cause = event.findings().get(0);
            lastReason = new Reason(cause.code(), cause.message(), nowMillis);
        }
    }

    public long lastFrameMillis() {
        return lastFrameMillis;
    }

    public boolean has(FindingCode fault) {
        return faults.containsKey(fault);
    }

    public void begin(Finding fault, long beganMillis) {
        lastReason = new Reason(fault.code(), fault.message(), beganMillis);
        faults.put(FindingCode.valueOf(fault.code()), lastReason);
    }

    /** Returns the fault, or null if it was not open. */
    public @Nullable Reason end(FindingCode fault) {
        return faults.remove(fault);
    }

    /** How the stream stands, without a preview. What it counts then starts again. */
    public StreamStatus status(String streamId, long nowMillis, double seconds) {
        byEvents = Objects.requireNonNullElse(tally.verdict(), byEvents);
        State now = currentState();
        if (now != state) {
            state = now;
            sinceMillis = now == State.DOWN ? lastFrameMillis : nowMillis;
        }
        Tally counted = tally;
        tally = counted.next();
        return new StreamStatus(
                nowMillis,
                streamId,
                state,
                sinceMillis,
                lastFrameMillis,
                counted.records / seconds,
                ended
                        ? List.of()
                        : FAULTS.stream().filter(this::has).map(faults::get).toList(),
                counted.findings(),
                lastReason,
                null);
    }

    private State currentState() {
        if (ended) {
            return State.ENDED;
        } else if (has(FindingCode.STREAM_SILENT)) {
            return State.DOWN;
        }
        return byEvents == State.OK && !faults.isEmpty() ? State.WARNING : byEvents;
    }

    public void save(DataOutputStream out) throws IOException {
        out.writeUTF(byEvents.name());
        out.writeUTF(state.name());
        out.writeLong(sinceMillis);
        out.writeLong(lastFrameMillis);
        out.writeBoolean(ended);
        out.writeBoolean(lastReason != null);
        if (lastReason != null) {
            write(lastReason, out);
        }
        out.writeByte(faults.size());
        for (Reason fault : faults.values()) {
            write(fault, out);
        }
        pace.save(out);
    }

    public void restore(DataInputStream in) throws IOException {
        byEvents = State.valueOf(in.readUTF());
        state = State.valueOf(in.readUTF());
        sinceMillis = in.readLong();
        lastFrameMillis = in.readLong();
        ended = in.readBoolean();
        lastReason = in.readBoolean() ? read(in) : null;
        for (int left = in.readByte(); left > 0; left--) {
            Reason fault = read(in);
            faults.put(FindingCode.valueOf(fault.code()), fault);
        }
        pace.restore(in);
    }

    private static void write(Reason reason, DataOutputStream out) throws IOException {
        out.writeUTF(reason.code());
        out.writeUTF(Utf8.prefix(reason.message(), MOST_MESSAGE_BYTES));
        out.writeLong(reason.sinceMillis());
    }

    private static Reason read(DataInputStream in) throws IOException {
        return new Reason(in.readUTF(), in.readUTF(), in.readLong());
    }
}
