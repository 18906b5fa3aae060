package io.tensorfeed.cli.chaos;

import java.util.List;

/** One stream's records, each with what must come of it. */
interface Sender {
    record Shot(byte[] bytes, Sent sent) {}

    String id();

    Shot next();

    /** What it still sends once it is told to stop. */
    default List<Shot> last() {
        return List.of();
    }
}
