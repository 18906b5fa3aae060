package io.tensorfeed.cuda;

import io.tensorfeed.engine.BackendUnavailableException;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips tests where there is no GPU, or with {@code -Dtensorfeed.test.requireGpu=true} fails them. */
final class RequiresGpu implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        try {
            SlotContexts.ofThisMachine();
            return ConditionEvaluationResult.enabled("there is a GPU");
        } catch (BackendUnavailableException e) {
            if (Boolean.getBoolean("tensorfeed.test.requireGpu")) {
                throw e;
            }
            return ConditionEvaluationResult.disabled(e.getMessage());
        }
    }
}
