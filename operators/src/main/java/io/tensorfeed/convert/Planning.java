package io.tensorfeed.convert;

import io.tensorfeed.engine.Micros;
import io.tensorfeed.finish.Finishers;
import io.tensorfeed.health.Look;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.model.Detections;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.Planner;
import io.tensorfeed.plan.Selection;
import io.tensorfeed.plan.Target;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Tensor;
import java.util.ArrayList;
import java.util.List;

/** Plans a picture's tensors, and claims their buffers from the publisher. */
final class Planning {

    private final ConverterSettings settings;
    private final Policy policy;
    private final ResultWriter results;
    private final Publisher publisher;
    private final Finishers finishers;
    private final Planner planner = new Planner();
    /** For tensors that never leave the converter. */
    private final TensorBuffers scratch = TensorBuffers.recycled();

    Planning(
            ConverterSettings settings, Policy policy, ResultWriter results, Publisher publisher, Finishers finishers) {
        this.settings = settings;
        this.policy = policy;
        this.results = results;
        this.publisher = publisher;
        this.finishers = finishers;
    }

    PlannedTensor thumbnail(Passage passage) {
        return own(passage, Choosers.THUMBNAIL, scratch);
    }

    /** Its buffer goes to another thread, and so is not used again. */
    PlannedTensor look(Passage passage) {
        return own(passage, Look.RECIPE, TensorBuffers.fresh());
    }

    /** A tensor of the whole picture that is not published. */
    private PlannedTensor own(Passage passage, Recipe recipe, TensorBuffers buffers) {
        Target target = Selection.of(List.of(recipe), passage.frame(), passage.view(), any -> true)
                .targets()
                .get(0);
        TensorTask task = planner.task(passage.view(), target);
        return new PlannedTensor(target, task, buffers.claim(task.plan()));
    }

    /** The tensors of the chosen recipes, but for those that wait for a detector's boxes. None if the frame is rejected. */
    List<PlannedTensor> first(Passage passage, List<Recipe> chosen) {
        Selection selection = Selection.of(settings.recipes(), passage.frame(), passage.view(), chosen::contains);
        boolean isAll = chosen.stream().allMatch(recipe -> recipe.parts().regionsFrom() == null);
        return plan(passage, selection, isAll);
    }

    /** One recipe's tensors, for the boxes that its detector found. */
    List<PlannedTensor> ofBoxes(Passage passage, Recipe recipe) {
        List<Region> boxes = results.predictions(passage).stream()
                .filter(prediction -> prediction.recipe().equals(recipe.parts().regionsFrom()))
                .flatMap(prediction -> prediction.detections().stream())
                .map(Detections::region)
                .toList();
        return plan(passage, Selection.ofRegions(recipe, boxes, passage.view()), false);
    }

    /**
     * Adds a warning that shows only once the tensors are planned, and before they are written. The records that were
     * claimed for them do not list it, so they go to other buffers.
     */
    void warnLate(Passage passage, Finding warning) {
        if (passage.warnings.contains(warning)) {
            return;
        }
        passage.warnings.add(warning);
        for (PlannedTensor tensor : passage.tensors) {
            if (!Finishers.isNeededBy(tensor.recipe())) {
                tensor.claim = TensorBuffers.fresh().claim(tensor.task.plan());
            }
        }
        if (policy.rejects(passage)) {
            passage.reject(null);
        }
    }

    /** A record says how many the frame has, so it can be converted in place only if no more are to come. */
    private List<PlannedTensor> plan(Passage passage, Selection selection, boolean isAll) {
        long start = System.nanoTime();
        passage.warnings.addAll(selection.warnings());
        if (policy.rejects(passage)) {
            passage.reject(null);
            return List.of();
        }
        List<PlannedTensor> planned = new ArrayList<>();
        int count = (int) selection.targets().stream()
                .filter(target -> !PlannedTensor.isMergedAway(target))
                .count();
        int index = 0;
        try {
            selection.requireAffordable(settings.limits());
            for (Target target : selection.targets()) {
                TensorTask task = planner.task(passage.view(), target);
                TensorBuffers.Claim claim;
                if (Finishers.isNeededBy(target.recipe())) {
                    task = finishers.isOnDevice(target.recipe()) ? task.keptOnDevice() : task;
                    claim = scratch.claim(task.plan());
                } else {
                    Tensor record = results.tensor(passage, target, task.plan(), index, count, ResultWriter.NO_DATA);
                    TensorBuffers.Claim inPlace = publisher.claim(record, task.plan(), passage.envelope);
                    claim = isAll ? inPlace : TensorBuffers.fresh().claim(task.plan());
                }
                planned.add(new PlannedTensor(target, task, claim));
                index += PlannedTensor.isMergedAway(target) ? 0 : 1;
            }
            passage.tensors.addAll(planned);
            RejectedFrameException.requireWithin(
                    passage.tensors.stream()
                            .mapToLong(tensor -> tensor.task.plan().tensorBytes())
                            .sum(),
                    settings.limits().maxTensorBytes(),
                    "bytes of tensors",
                    "limits.maxTensorBytes");
        } catch (RejectedFrameException e) {
            passage.reject(e.finding());
            return List.of();
        }

        passage.timings.merge("validate", Micros.since(start), Long::sum);
        return planned;
    }
}
