package io.tensorfeed.cuda.schedule;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that an engine has sent over the bus. Any thread may count or ask. */
public final class Traffic {
    private final AtomicLong up = new AtomicLong();
    private final AtomicLong down = new AtomicLong();

    public void uploaded(long bytes) {
        up.addAndGet(bytes);
    }

    public void downloaded(long bytes) {
        down.addAndGet(bytes);
    }

    public long up() {
        return up.get();
    }

    public long down() {
        return down.get();
    }
}
