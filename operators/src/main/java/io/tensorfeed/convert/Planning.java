package io.tensorfeed.convert;

import io.tensorfeed.engine.Micros;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.View;
import io.tensorfeed.plan.Planner;
import io.tensorfeed.plan.Selection;
import io.tensorfeed.plan.Target;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Tensor;
import java.util.ArrayList;
import java.util.List;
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

        if (policy.rejects(passage.warnings)) {
            passage.reject(null);
            return List.of();
        }
        List<TensorTask> tasks = new ArrayList<>();
        List<Passage.Output> outputs = new ArrayList<>();
        try {
            // Validation could not tell the size of a video picture.
            if (passage.decoder != null) {
                selection.requireAffordable(settings.limits());
            }
            for (Target target : selection.targets()) {
                TensorTask task = planner.task(picture, target);
                Function<ByteSlice, Tensor> tensor =
                        results.tensor(passage, picture, selection.targets(), tasks.size(), task.plan());
                outputs.add(new Passage.Output(
                        tensor, publisher.claim(tensor.apply(NO_DATA), task.plan(), passage.envelope)));
                tasks.add(task);
            }
        } catch (RejectedFrameException e) {
            passage.reject(e.finding());
            return List.of();
        }
        passage.outputs = outputs;
        passage.timings.merge("validate", Micros.since(start), Long::sum);
        return tasks;
    }
}
