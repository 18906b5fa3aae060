package io.tensorfeed.cli.status;

import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.StatusCodec;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.schemas.status.StreamStatus.Count;
import io.tensorfeed.schemas.status.StreamStatus.Reason;
import io.tensorfeed.schemas.status.StreamStatus.State;
import java.util.List;
import java.util.Map;

/** Records of the status topic, as the job and {@code ingest} write them. */
public final class Statuses {
    private Statuses() {}

    public static byte[] slot(long at, int slot, int slots) {
        return StatusCodec.encode(new SlotStatus(
                at, "job", slot, slots, "cpu", null, 10, 20, slot + 1, 0, 1, Map.of("yolo", "abc"), null, null));
    }

    public static byte[] healthy(long at, String id, double rate) {
        return StatusCodec.encode(new StreamStatus(at, id, State.OK, at, at, rate, List.of(), List.of(), null, null));
    }

    /** With a fault that began a minute before, when its last frame came. */
    public static byte[] faulty(long at, String id, State state, String code, String message) {
        Reason why = new Reason(code, message, at - 60_000);
        return StatusCodec.encode(
                new StreamStatus(at, id, state, at - 60_000, at - 60_000, 0, List.of(why), List.of(), why, null));
    }

    static byte[] failing(long at, String id, Count... findings) {
        return StatusCodec.encode(
                new StreamStatus(at, id, State.FAILING, at, at, 5, List.of(), List.of(findings), null, null));
    }
}
