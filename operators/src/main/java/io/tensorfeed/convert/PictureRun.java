package io.tensorfeed.convert;

import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineRun;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Step;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.finish.Finishers;
import io.tensorfeed.finish.Product;
import io.tensorfeed.health.Look;
import io.tensorfeed.health.LookSchedule.ChosenBy;
import io.tensorfeed.model.Inference;
import io.tensorfeed.model.ModelInput;
import io.tensorfeed.model.ModelMemoryException;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one picture through the engine as often as its recipes need: for a thumbnail if one watches for motion, for the
 * chosen recipes' tensors, and once more for each recipe that crops a detector's boxes. After each pass the tensors go to
 * their models and encoders. Now and then the pass for the recipes also takes a look, which leaves no trace in the
 * frame's result.
 */
final class PictureRun {
    /** The stages that a picture meets. */
    record Stages(
            Engine engine, Choosers choosers, Planning planning, Finishers finishers, Audit audit, Monitor monitor) {}

    private final Stages stages;
    private final Passage passage;
    private final Deque<Recipe> cropping = new ArrayDeque<>();
    private Surface surface;
    /** The recipes that wait for the verdict on motion; empty after it. */
    private List<Recipe> candidates = List.of();

    /** Of the present pass; empty once the picture is done. */
    private List<PlannedTensor> tensors = List.of();

    /** Made in the present pass, after its tensors. */
    private @Nullable PlannedTensor look;

    private @Nullable Work auditCopy;
    private @Nullable EngineRun run;
    private @Nullable Step finishing;
    private List<CompletableFuture<Product>> products = List.of();
    private long finishingSince;

    /** {@code surface} is asked for only if a recipe wants the picture, or a look is due. */
    static @Nullable PictureRun of(Stages stages, Passage passage, Supplier<@Nullable Surface> surface) {
        List<Recipe> candidates = stages.choosers().candidates(passage);
        passage.wanted = !candidates.isEmpty() || stages.choosers().matching(passage) == 0;
        boolean probing = Choosers.watchMotion(candidates);
        List<PlannedTensor> tensors = probing
                ? List.of(stages.planning().thumbnail(passage))
                : stages.planning().first(passage, candidates);
        PlannedTensor look = probing ? null : lookIfDue(stages, passage, candidates, tensors);
        Surface pixels = !tensors.isEmpty() ? surface.get() : look == null ? null : passage.withoutHarm(surface);
        if (pixels == null) {
            return null;
        }
        PictureRun picture = new PictureRun(stages, passage, pixels);
        if (probing) {
            picture.candidates = candidates;
            picture.tensors = tensors;
        } else {
            picture.begin(candidates, tensors, look);
        }
        return picture;
    }

    private static @Nullable PlannedTensor lookIfDue(
            Stages stages, Passage passage, List<Recipe> chosen, List<PlannedTensor> tensors) {
        ChosenBy by = tensors.isEmpty()
                ? ChosenBy.NONE
                : chosen.size() < stages.choosers().matching(passage) ? ChosenBy.SOME : ChosenBy.ALL;
        return stages.monitor().wantsLook(passage, by) ? stages.planning().look(passage) : null;
    }

    private PictureRun(Stages stages, Passage passage, Surface surface) {
        this.stages = stages;
        this.passage = passage;
        this.surface = surface;
    }

    boolean isDone() {
        return tensors.isEmpty() && look == null;
    }

    /** Whether the engine has a pass of it. */
    boolean isConverting() {
        return run != null && finishing == null;
    }

    /** What it waits for; null if that is room in the engine, or if it is done. */
    @Nullable
    Step step() {
        return finishing != null ? finishing : run == null ? null : run.step();
    }

    /**
     * Goes as far as it can without waiting.
     *
     * @param mayFinish false while an earlier picture is converting, so that motion is judged in order
     */
    void advance(boolean mayFinish) {
        while (!isDone()) {
            if (run == null) {
                run = EngineRun.start(stages.engine(), new Work(surface, tasks(), passage.envelope.source()));
                if (run == null) {
                    return;
                }
            }
            if (finishing == null) {
                run.advance();
                if (!mayFinish || !run.isDone()) {
                    return;
                }
                finishing = startFinishers(run);
            }
            if (!finishing.isDone()) {
                return;
            }
            collectProducts();
            run.release();
            run = null;
            finishing = null;
            planNext();
        }
    }

    private List<TensorTask> tasks() {
        return planned().map(tensor -> tensor.task).toList();
    }

    private Stream<PlannedTensor> planned() {
        return Stream.concat(tensors.stream(), Stream.ofNullable(look));
    }

    private void begin(List<Recipe> chosen, List<PlannedTensor> first, @Nullable PlannedTensor due) {
        chosen.stream().filter(recipe -> recipe.parts().regionsFrom() != null).forEach(cropping::add);
        candidates = List.of();
        auditCopy = first.isEmpty() ? null : stages.audit().copyIfDue(passage, surface, first);
        tensors = passage.isAccepted() ? first : List.of();
        look = passage.isAccepted() ? due : null;
    }

    private Step startFinishers(EngineRun converted) {
        Finding warning = converted.warning();
        if (warning != null) {
            stages.planning().warnLate(passage, warning);
        }
        Outcome outcome = converted.finish(planned().map(tensor -> tensor.claim).toList());
        if (look != null && outcome instanceof Outcome.Converted) {
            List<Integer> shape = look.task.plan().shape();
            passage.look = new Look(shape.get(1), shape.get(0), look.claim.buffer());
        }
        if (tensors.isEmpty()) {
            return Step.of(CompletableFuture.completedFuture(null));
        }
        if (outcome instanceof Outcome.Converted done) {
            passage.decoder = done.decoder() == null ? passage.decoder : done.decoder();
            done.timings().forEach((stage, micros) -> passage.timings.merge(stage, micros, Long::sum));
            surface = converted.surface();
            if (auditCopy != null) {
                Audit.check(
                        passage,
                        auditCopy,
                        tensors,
                        Objects.requireNonNullElse(stages.engine().device(), "the CPU"));
                auditCopy = null;
            }
        } else {
            passage.reject(((Outcome.Rejected) outcome).error());
        }
        finishingSince = System.nanoTime();
        products = new ArrayList<>();
        for (int index = 0; index < tensors.size() && passage.isAccepted(); index++) {
            PlannedTensor tensor = tensors.get(index);
            if (Finishers.isNeededBy(tensor.recipe())) {
                List<Integer> shape = tensor.task.plan().shape();
                products.add(stages.finishers()
                        .start(
                                tensor.recipe(),
                                tensor.task.onDevice()
                                        ? new ModelInput.OnDevice(shape, converted.addressOf(index))
                                        : new ModelInput.OnHost(shape, tensor.claim.buffer())));
            }
        }
        return Step.of(CompletableFuture.allOf(products.toArray(CompletableFuture<?>[]::new)));
    }

    private void collectProducts() {
        if (products.isEmpty()) {
            return;
        }
        passage.timings.merge("finish", Micros.since(finishingSince), Long::sum);
        Iterator<CompletableFuture<Product>> made = products.iterator();
        for (PlannedTensor tensor : tensors) {
            if (Finishers.isNeededBy(tensor.recipe())) {
                tensor.product = productOf(made.next());
                tensor.claim.release();
                if (passage.isAccepted()
                        && tensor.product instanceof Product.Inferred inferred
                        && inferred.inference() instanceof Inference.Failed failed) {
                    stages.engine().requireAlive();
                    passage.reject(failed.finding().withRecipe(tensor.recipe().name(), tensor.target.region()));
                }
            }
        }
    }

    /** Throws what the other thread met as itself, and a lost device as the engine words it. */
    private Product productOf(CompletableFuture<Product> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            stages.engine().requireAlive();
            Source source = passage.envelope.source();
            if (e.getCause() instanceof ModelMemoryException shortage && source != null) {
                throw shortage.at(source);
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void planNext() {
        List<PlannedTensor> last = tensors;
        tensors = List.of();
        look = null;
        if (passage.isAccepted() && !candidates.isEmpty()) {
            List<Recipe> chosen = stages.choosers()
                    .moved(candidates, passage, last.get(0).claim.buffer());
            last.get(0).claim.release();
            List<PlannedTensor> first = stages.planning().first(passage, chosen);
            begin(chosen, first, lookIfDue(stages, passage, chosen, first));
            return;
        }
        while (tensors.isEmpty() && passage.isAccepted() && !cropping.isEmpty()) {
            tensors = stages.planning().ofBoxes(passage, cropping.remove());
        }
    }
}
