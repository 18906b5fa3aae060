package io.tensorfeed.convert;

import io.tensorfeed.engine.Micros;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.View;
import io.tensorfeed.plan.Planner;
import io.tensorfeed.plan.Selection;
import io.tensorfeed.plan.Target;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.Text;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Chooses a picture's tensors, plans them, and claims their buffers from the publisher. */
final class Planning {
    private static final ByteSlice NO_DATA = ByteSlice.of(new byte[0]);

    private final ConverterSettings settings;
    private final Policy policy;
    private final ResultWriter results;
    private final Publisher publisher;
    private final Planner planner = new Planner();

    Planning(ConverterSettings settings, Policy policy, ResultWriter results, Publisher publisher) {
        this.settings = settings;
        this.policy = policy;
        this.results = results;
        this.publisher = publisher;
    }

    /** Returns the tensors to make: none if no recipe wants the picture, or if it is rejected here. */
    List<TensorTask> plan(Passage passage, View picture) {
        long start = System.nanoTime();
        Selection selection = Selection.of(settings.recipes(), passage.frame(), picture);
        passage.warnings.addAll(selection.warnings());
        keyMismatch(passage.frame(), passage.envelope).ifPresent(passage.warnings::add);
        if (policy.rejects(passage.warnings)) {
            passage.reject(null);
            return List.of();
        }
        List<TensorTask> tasks = new ArrayList<>();
        List<Passage.Output> outputs = new ArrayList<>();
        for (Target target : selection.targets()) {
            TensorTask task = planner.task(picture, target);
            Function<ByteSlice, Tensor> tensor =
                    results.tensor(passage, picture, selection.targets(), tasks.size(), task.plan());
            try {
                outputs.add(new Passage.Output(
                        tensor, publisher.claim(tensor.apply(NO_DATA), task.plan(), passage.envelope)));
            } catch (RejectedFrameException e) {
                passage.reject(e.finding());
                return List.of();
            }
            tasks.add(task);
        }
        passage.outputs = outputs;
        passage.timings.merge("validate", Micros.since(start), Long::sum);
        return tasks;
    }

    private static Optional<Finding> keyMismatch(Frame frame, Envelope envelope) {
        ByteSlice key = envelope.key();
        boolean matches = key == null
                ? envelope.source() == null
                : key.equals(ByteSlice.of(frame.streamId().getBytes(StandardCharsets.UTF_8)));
        if (matches) {
            return Optional.empty();
        }
        String found = key == null
                ? "missing"
                : Text.quote(new String(key.array(), key.offset(), key.length(), StandardCharsets.UTF_8));
        return Optional.of(Finding.of(
                FindingCode.KEY_MISMATCH,
                "the Kafka key is " + found + ", so the order of stream " + Text.quote(frame.streamId())
                        + " is not assured; use the stream id as the key"));
    }
}
