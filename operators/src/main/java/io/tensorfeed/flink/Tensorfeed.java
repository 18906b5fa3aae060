package io.tensorfeed.flink;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import org.apache.flink.annotation.Internal;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** Adds the conversion to a Flink job. */
public final class Tensorfeed {
    private Tensorfeed() {}

    /**
     * Gives one result for each input, in order and with its timestamp. Results are immutable and may be kept. The
     * operator has no state, and chains with its neighbours.
     *
     * @param frames of the type {@link TensorfeedTypes#FRAME_INPUT}
     */
    public static SingleOutputStreamOperator<FrameResult> convert(
            DataStream<FrameInput> frames, ConverterSettings settings) {
        return transform(frames, new ConverterPipeline.Opener(settings, false));
    }

    /**
     * As {@link #convert}, but a tensor's data is overwritten once {@code collect} returns. Only for Tensorfeed's own
     * job, whose chained sink has copied it by then.
     */
    @Internal
    public static SingleOutputStreamOperator<FrameResult> convertRecycling(
            DataStream<FrameInput> frames, ConverterSettings settings) {
        return transform(frames, new ConverterPipeline.Opener(settings, true));
    }

    private static SingleOutputStreamOperator<FrameResult> transform(
            DataStream<FrameInput> frames, Pipeline.Opener opener) {
        // Left to itself Flink picks Kryo, which would copy every frame on a chained edge.
        if (!frames.getType().equals(TensorfeedTypes.FRAME_INPUT)) {
            throw new IllegalArgumentException("the frames have the type " + frames.getType()
                    + "; add .returns(TensorfeedTypes.FRAME_INPUT) to the operator that makes them");
        }
        return frames.transform("Convert frames", TensorfeedTypes.FRAME_RESULT, new ConvertOperator(opener));
    }
}
