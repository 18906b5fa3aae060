package io.tensorfeed.cuda.jpeg;

import io.tensorfeed.cuda.driver.Resource;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * Decodes beside the engine's thread. Each time it comes free it takes what is waiting as one batch, so a lone frame
 * starts at once, and batches grow only as frames come faster than they are decoded.
 */
public final class DecodeThread implements Resource {
    private final DecoderChain chain;
    private final int batchSize;
    private final Queue<Decoding> waiting = new ConcurrentLinkedQueue<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(task -> {
        Thread decoder = new Thread(task, "tensorfeed-decoder");
        decoder.setDaemon(true);
        return decoder;
    });

    public DecodeThread(DecoderChain chain, int batchSize) {
        this.chain = chain;
        this.batchSize = batchSize;
    }

    public void submit(Decoding decoding) {
        waiting.add(decoding);
        thread.execute(this::decodeWaiting);
    }

    /** Drops what is waiting, and waits for the batch in hand, even if interrupted: its buffer sets are about to be freed. */
    @Override
    public void close() {
        waiting.clear();
        CompletableFuture.runAsync(thread::shutdown, thread).join();
    }

    private void decodeWaiting() {
        List<Decoding> batch = Stream.generate(waiting::poll)
                .limit(batchSize)
                .takeWhile(Objects::nonNull)
                .toList();
        try {
            if (!batch.isEmpty()) {
                chain.decode(batch);
            }
        } catch (RuntimeException | Error e) {
            batch.forEach(decoding -> decoding.result().completeExceptionally(e));
        }
    }
}
