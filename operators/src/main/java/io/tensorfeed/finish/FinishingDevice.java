package io.tensorfeed.finish;

import io.tensorfeed.model.BatchBuffer;
import io.tensorfeed.model.ModelInput;
import io.tensorfeed.model.onnx.Place;
import io.tensorfeed.schemas.ByteSlice;
import java.util.concurrent.CompletableFuture;

/** An engine that can keep whole tensors on its device, and finish them there. */
public interface FinishingDevice {
    Place place();

    /** For a model's runner, which closes it. */
    BatchBuffer batchBuffer();

    /** Encodes a tensor of {@code uint8} and {@code hwc} on another thread. */
    CompletableFuture<ByteSlice> encodeJpeg(ModelInput.OnDevice tensor, int quality);
}
