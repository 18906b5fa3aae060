package io.tensorfeed.cuda;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that an engine has sent over the bus. Any thread may count or ask. */
final class Traffic {
    private final AtomicLong up = new AtomicLong();
    private final AtomicLong down = new AtomicLong();

    void uploaded(long bytes) {
        up.addAndGet(bytes);
    }

    void downloaded(long bytes) {
        down.addAndGet(bytes);
    }

    long up() {
        return up.get();
    }

    long down() {
        return down.get();
    }
}
