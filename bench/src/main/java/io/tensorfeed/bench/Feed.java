package io.tensorfeed.bench;

import io.tensorfeed.schemas.FrameCodec;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The encoded frames that a contender's workers take, without end. */
@FunctionalInterface
interface Feed {
    /** The records of one worker among several. They begin with the workload's first pictures, to be checked. */
    Supplier<byte[]> share(int worker, int workers);

    /** Each worker goes round its own part of the ring. */
    static Feed ring(List<byte[]> ring) {
        return (worker, workers) -> {
            List<byte[]> part = ring.subList(ring.size() * worker / workers, ring.size() * (worker + 1) / workers);
            AtomicInteger taken = new AtomicInteger();
            return () -> {
                int index = taken.getAndIncrement();
                return index < WorkloadData.DISTINCT ? ring.get(index) : part.get(index % part.size());
            };
        };
    }

    /** Each worker has so many cameras, which play the workload's clip. */
    static Feed cameras(WorkloadData inputs, int count) {
        return (worker, workers) -> new Cameras(inputs, count);
    }

    /** They send in turn. Each starts later than the one before, so that their keyframes do not come together. */
    final class Cameras implements Supplier<byte[]> {
        private final WorkloadData inputs;
        private final int[] sent;
        private int camera;

        private Cameras(WorkloadData inputs, int count) {
            this.inputs = inputs;
            sent = new int[count];
        }

        boolean haveAllBegun() {
            return sent[sent.length - 1] > 0;
        }

        @Override
        public byte[] get() {
            int sender = camera;
            byte[] record = FrameCodec.encode(
                    inputs.frame("camera-" + sender, sent[sender]++).build());
            int lead = Math.max(WorkloadData.DISTINCT, inputs.pictures().size() / sent.length);
            camera = sender + 1 < sent.length && sent[sender] > lead ? sender + 1 : 0;
            return record;
        }
    }
}
