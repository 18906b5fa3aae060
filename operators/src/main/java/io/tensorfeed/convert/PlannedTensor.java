package io.tensorfeed.convert;

import io.tensorfeed.finish.Product;
import io.tensorfeed.model.Inference;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.Target;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Recipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A tensor in the making, and then what its recipe made of it. */
final class PlannedTensor {
    final Target target;
    final TensorTask task;
    /** Where it is written, unless it stays on the device. */
    TensorBuffers.Claim claim;

    /** Null for a tensor that is published as it is, and until its finisher is done. */
    @Nullable
    Product product;

    PlannedTensor(Target target, TensorTask task, TensorBuffers.Claim claim) {
        this.target = target;
        this.task = task;
        this.claim = claim;
    }

    Recipe recipe() {
        return target.recipe();
    }

    /** What its model said, or null if it has none or that failed. */
    Inference.@Nullable Done inference() {
        return product instanceof Product.Inferred inferred && inferred.inference() instanceof Inference.Done done
                ? done
                : null;
    }

    /** Whether the target's boxes go into the prediction of its picture's first tile. */
    static boolean isMergedAway(Target target) {
        return target.recipe().each() == Each.TILE
                && target.recipe().output().detections() != null
                && !Objects.equals(target.region(), 0);
    }
}
