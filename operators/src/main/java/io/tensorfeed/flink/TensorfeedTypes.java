package io.tensorfeed.flink;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Tensor;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * Flink types for the operator's input and output, which any thread may use. A chained edge passes their values on
 * without a copy, so never write to a value's data once it is emitted. State of these types restores in every later
 * release.
 */
public final class TensorfeedTypes {
    public static final TypeInformation<FrameInput> FRAME_INPUT =
            new ValueType<>(FrameInput.class, new FrameInputSerializer());

    public static final TypeInformation<FrameResult> FRAME_RESULT =
            new ValueType<>(FrameResult.class, new FrameResultSerializer());

    public static final TypeInformation<Frame> FRAME = new ValueType<>(Frame.class, new FrameSerializer());

    public static final TypeInformation<Tensor> TENSOR = new ValueType<>(Tensor.class, new TensorSerializer());

    private TensorfeedTypes() {}
}
