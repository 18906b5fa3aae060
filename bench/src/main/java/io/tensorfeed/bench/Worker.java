package io.tensorfeed.bench;

import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.schemas.ByteSlice;
import java.util.function.Consumer;

/** Turns encoded frames into tensors on one thread, with both on the Java heap. */
interface Worker {
    /** Makes one thread's worker, which gives {@code done} each tensor's data in order. {@code owner} frees what it holds. */
    @FunctionalInterface
    interface Factory {
        Worker open(int thread, Consumer<ByteSlice> done, Resources owner) throws Exception;
    }

    /** What a worker has done since it opened. */
    record Totals(double bytesUp, double bytesDown, double allocations) {
        static final Totals NONE = new Totals(0, 0, 0);

        Totals plus(Totals other) {
            return new Totals(bytesUp + other.bytesUp, bytesDown + other.bytesDown, allocations + other.allocations);
        }
    }

    void submit(byte[] record) throws Exception;

    default void drain() {}

    default Totals totals() {
        return Totals.NONE;
    }
}
