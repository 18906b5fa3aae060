package io.tensorfeed.flink;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.convert.Publisher;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.schemas.Frame;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** Adds the conversion to a Flink job. Call it on the thread that builds the job. */
public final class Tensorfeed {
    /** Emits each result as it is, with arrays of its own. */
    static final PublisherOpener<FrameResult> RESULTS =
            (metrics, out) -> Publisher.to(TensorBuffers.fresh(), (ticket, result) -> out.collect(result));

    private Tensorfeed() {}

    /**
     * As {@link #convert}, for frames that come with no envelope. It gives the stream the type
     * {@link TensorfeedTypes#FRAME}, unless the job has already used it with another.
     *
     * @throws IllegalArgumentException if it has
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
     * Gives one result for each record, with its timestamp: in order, and for video in each stream's display order. Results are immutable and may be kept. The
     * operator chains with its neighbours. It keeps the streams' continuity in its state, so give it a uid.
     *
     * @param frames of the type {@link TensorfeedTypes#FRAME_INPUT}, whose arrays must not change once they are emitted
     * @throws IllegalArgumentException if they have another type
     */
    public static SingleOutputStreamOperator<FrameResult> convert(
            DataStream<FrameInput> frames, ConverterSettings settings) {
        requireType(frames, TensorfeedTypes.FRAME_INPUT, "FRAME_INPUT");
        return frames.transform(
                "Convert frames", TensorfeedTypes.FRAME_RESULT, new ConvertOperator<>(settings, RESULTS, null));
    }

    /** Left to itself Flink picks Kryo, which would copy every frame on a chained edge. */
    private static <T> void requireType(DataStream<T> frames, TypeInformation<T> type, String name) {
        if (!frames.getType().equals(type)) {
            throw new IllegalArgumentException("the frames have the type " + frames.getType()
                    + "; add .returns(TensorfeedTypes." + name + ") to the operator that makes them");
        }
    }
}
