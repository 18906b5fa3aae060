package io.tensorfeed.flink;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.Frame;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** Adds the conversion to a Flink job. */
public final class Tensorfeed {
    private Tensorfeed() {}

    /**
     * As {@link #convert}, for frames that come with no envelope. It gives the stream the type
     * {@link TensorfeedTypes#FRAME}, unless the job has already used it with another.
     */
    public static SingleOutputStreamOperator<FrameResult> convertFrames(
            DataStream<Frame> frames, ConverterSettings settings) {
        if (frames instanceof SingleOutputStreamOperator<Frame> maker) {
            try {
                maker.returns(TensorfeedTypes.FRAME);
            } catch (IllegalStateException settled) {
                requireType(frames, TensorfeedTypes.FRAME, "FRAME");
            }
        } else {
            requireType(frames, TensorfeedTypes.FRAME, "FRAME");
        }
        return convert(frames.map(FrameInput::of, TensorfeedTypes.FRAME_INPUT).name("Frames"), settings);
    }

    /**
     * Gives one result for each record, in order and with its timestamp. Results are immutable and may be kept. The
     * operator chains with its neighbours. It keeps the streams' continuity in its state, so give it a uid.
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
        requireType(frames, TensorfeedTypes.FRAME_INPUT, "FRAME_INPUT");
        return frames.transform("Convert frames", TensorfeedTypes.FRAME_RESULT, new ConvertOperator(opener));
    }

    /** Left to itself Flink picks Kryo, which would copy every frame on a chained edge. */
    private static <T> void requireType(DataStream<T> frames, TypeInformation<T> type, String name) {
        if (!frames.getType().equals(type)) {
            throw new IllegalArgumentException("the frames have the type " + frames.getType()
                    + "; add .returns(TensorfeedTypes." + name + ") to the operator that makes them");
        }
    }
}
