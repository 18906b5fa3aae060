package io.tensorfeed.flink;

import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Slot;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.externalresource.ExternalResourceInfo;
import org.apache.flink.api.common.functions.RuntimeContext;

/** Finds the slot that a task runs in, and the GPUs that Flink gave its TaskManager. */
final class TaskSlots {
    private static final String RESOURCE = "gpu";

    private TaskSlots() {}

    static Slot of(RuntimeContext context) {
        return of(context.getTaskInfo().getAllocationIDAsString(), context.getExternalResourceInfos(RESOURCE));
    }

    static Slot of(String allocationId, Set<ExternalResourceInfo> gpus) {
        // Tasks that do not know their slot must not all take it for the same one.
        String id = allocationId.equals("UNKNOWN") ? UUID.randomUUID().toString() : allocationId;
        return new Slot(
                id, gpus.stream().map(TaskSlots::index).distinct().sorted().toList());
    }

    private static int index(ExternalResourceInfo gpu) {
        String index = gpu.getProperty("index").orElse("").strip();
        if (!index.matches("[0-9]{1,9}")) {
            throw new BackendUnavailableException(
                    "Flink's external resource \"gpu\" has the index " + Text.quote(index)
                            + "; its discovery script must print nvidia-smi's indexes, such as 0,1",
                    null);
        }
        return Integer.parseInt(index);
    }
}
