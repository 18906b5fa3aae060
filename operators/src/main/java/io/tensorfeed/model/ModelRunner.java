package io.tensorfeed.model;

import io.tensorfeed.model.onnx.OnnxException;
import io.tensorfeed.schemas.Text;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a model on a thread of its own. Whenever that is free it takes the inputs that are waiting, so batches grow with
 * the load and nothing waits for one to fill. Any thread may submit; the caller bounds how much is waiting.
 */
public final class ModelRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ModelRunner.class);
    private static final Duration MEMORY_PATIENCE = Duration.ofSeconds(30);
    private static final long MEMORY_PAUSE_MILLIS = 100;
    private static final int RUNS_BEFORE_DOUBLING = 256;

    private record Request(ModelInput input, CompletableFuture<Inference> result) {}

    private final Model model;
    private final BatchBuffer buffer;
    private final Duration patience;
    private final Thread thread;

    // Guarded by the queue.
    private final Deque<Request> waiting = new ArrayDeque<>();
    private @Nullable Throwable stop;

    // The runner's thread alone uses these.
    private int limit;
    private int runsAtLimit;
    private Duration waitedForMemory = Duration.ZERO;

    private ModelRunner(Model model, BatchBuffer buffer, Duration patience) {
        this.model = model;
        this.buffer = buffer;
        this.patience = patience;
        limit = model.largestBatch();
        thread = new Thread(this::work, "tensorfeed-model " + Text.quote(model.recipeName()));
        thread.setDaemon(true);
    }

    /** Starts a runner, which closes the buffer when it ends, and leaves the model open. */
    public static ModelRunner start(Model model, BatchBuffer buffer) {
        return start(model, buffer, MEMORY_PATIENCE);
    }

    static ModelRunner start(Model model, BatchBuffer buffer, Duration patience) {
        ModelRunner runner = new ModelRunner(model, buffer, patience);
        runner.thread.start();
        return runner;
    }

    /**
     * Queues an input. The future completes on the runner's thread. It completes exceptionally only where the input is
     * not to blame: with {@link ModelMemoryException}, {@link io.tensorfeed.engine.FatalDeviceException}, what the
     * buffer threw, or {@link CancellationException} after closing. Every later input then gets the same.
     */
    public CompletableFuture<Inference> submit(ModelInput input) {
        synchronized (waiting) {
            if (stop != null) {
                return CompletableFuture.failedFuture(stop);
            }
            Request request = new Request(input, new CompletableFuture<>());
            waiting.add(request);
            waiting.notifyAll();
            return request.result;
        }
    }

    /** Whether two full batches are waiting. With one, the runner could idle while the caller makes the next. */
    public boolean isBehind() {
        synchronized (waiting) {
            return stop == null && waiting.size() >= 2 * model.largestBatch();
        }
    }

    /** Cancels what is waiting. Waits for the run in hand even if interrupted, since that reads the caller's memory. */
    @Override
    public void close() {
        stopWith(new CancellationException("the model's runner is closed"));
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private Throwable stopWith(Throwable cause) {
        synchronized (waiting) {
            if (stop == null) {
                stop = cause;
            }
            waiting.notifyAll();
            return stop;
        }
    }

    private void work() {
        List<Request> batch = List.of();
        try {
            while (true) {
                batch = take();
                settle(batch, limit);
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            Throwable cause = stopWith(e);
            // Nothing joins the queue now. The buffer goes first, as its copies may still be reading the inputs.
            try {
                buffer.close();
            } catch (RuntimeException closing) {
                LOG.warn("A model's batch buffer did not close", closing);
            } finally {
                batch.forEach(request -> request.result.completeExceptionally(cause));
                waiting.forEach(request -> request.result.completeExceptionally(cause));
                waiting.clear();
            }
        }
    }

    /** Waits for an input, and takes it with those of its shape that came after it. */
    private List<Request> take() throws InterruptedException {
        synchronized (waiting) {
            while (stop == null && waiting.isEmpty()) {
                waiting.wait();
            }
            requireOpen();
            List<Integer> shape = waiting.element().input.shape();
            List<Request> batch = new ArrayList<>();
            for (Iterator<Request> each = waiting.iterator(); each.hasNext() && batch.size() < limit; ) {
                Request request = each.next();
                if (request.input.shape().equals(shape)) {
                    batch.add(request);
                    each.remove();
                }
            }
            return batch;
        }
    }

    private void requireOpen() {
        synchronized (waiting) {
            if (stop != null) {
                throw new CancellationException();
            }
        }
    }

    /** Completes every request, in runs of at most {@code most}, or fewer while memory is short. */
    private void settle(List<Request> requests, int most) throws InterruptedException {
        int done = 0;
        while (done < requests.size()) {
            requireOpen();
            int room = Math.min(most, limit);
            List<Request> part = requests.subList(done, Math.min(requests.size(), done + room));
            int size = model.paddedSize(part.size(), room);
            try {
                if (run(part, size)) {
                    done += part.size();
                } else {
                    makeRoom(size, "there is no room to gather a batch");
                }
            } catch (OnnxException e) {
                if (e.isOutOfMemory()) {
                    makeRoom(size, String.valueOf(e.getMessage()));
                    continue;
                }
                if (part.size() == 1 && (room == 1 || size == 1)) {
                    part.get(0).result.complete(model.failure(String.valueOf(e.getMessage())));
                } else {
                    settle(part, 1);
                }
                done += part.size();
            }
        }
    }

    /** Pads with the last input, which cannot fail where the others do not. Returns false if the buffer has no room. */
    private boolean run(List<Request> requests, int size) {
        List<Integer> shape = requests.get(0).input.shape();
        if (!buffer.reserve(size, model.tensorBytes(shape))) {
            return false;
        }
        for (int i = 0; i < size; i++) {
            buffer.copy(i, requests.get(Math.min(i, requests.size() - 1)).input);
        }
        List<Inference> results = model.run(buffer.address(), shape, size, requests.size());
        for (int i = 0; i < results.size(); i++) {
            requests.get(i).result.complete(results.get(i));
        }
        waitedForMemory = Duration.ZERO;
        if (++runsAtLimit == RUNS_BEFORE_DOUBLING) {
            limit = Math.min(2 * limit, model.largestBatch());
            runsAtLimit = 0;
        }
        return true;
    }

    /** Halves the batch that did not fit, or waits if it cannot be smaller. */
    private void makeRoom(int size, String cause) throws InterruptedException {
        String recipe = Text.quote(model.recipeName());
        runsAtLimit = 0;
        if (size > 1 && !model.hasFixedBatch()) {
            limit = size / 2;
            LOG.warn("Memory is short, so the model of the recipe {} now takes batches of {}", recipe, limit);
        } else if (waitedForMemory.compareTo(patience) < 0) {
            Thread.sleep(MEMORY_PAUSE_MILLIS);
            waitedForMemory = waitedForMemory.plusMillis(MEMORY_PAUSE_MILLIS);
        } else {
            throw new ModelMemoryException("the model of the recipe " + recipe + " has had too little memory for "
                    + patience.toSeconds() + " s (" + cause + "); run fewer slots or models, or a smaller model");
        }
    }
}
