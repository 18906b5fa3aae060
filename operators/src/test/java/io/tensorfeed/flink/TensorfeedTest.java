package io.tensorfeed.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Frame;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;

class TensorfeedTest {
    private final ConverterSettings settings =
            ConverterSettings.of(Recipe.builder("detector").preset(Preset.YOLO).build());
    private final StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(2);
    private final SingleOutputStreamOperator<FrameInput> frames = env.fromSequence(0, 9)
            .map(sequence ->
                    FrameInput.of(Frame.builder("cam", sequence, "gray8", 1, 1).build()));

    @Test
    void sourceOperatorAndSinkFormOneChain() {
        Tensorfeed.convert(frames.returns(TensorfeedTypes.FRAME_INPUT), settings)
                .sinkTo(new DiscardingSink<>());

        assertThat(env.getStreamGraph().getJobGraph().getVertices())
                .singleElement()
                .satisfies(vertex -> assertThat(vertex.getName()).contains("Convert frames"));
    }

    @Test
    void plainFramesNeedNoTypeAndChainToo() {
        SingleOutputStreamOperator<Frame> plain = plainFrames();
        Tensorfeed.convertFrames(plain, settings).sinkTo(new DiscardingSink<>());
        Tensorfeed.convertFrames(plain, settings).sinkTo(new DiscardingSink<>());

        assertThat(plain.getType()).isEqualTo(TensorfeedTypes.FRAME);
        assertThat(env.getStreamGraph().getJobGraph().getVertices())
                .filteredOn(vertex -> vertex.getName().contains("Convert frames"))
                .singleElement()
                .satisfies(vertex -> assertThat(vertex.getName()).contains("Source"));
    }

    @Test
    void plainFramesWhoseTypeIsSettledAsAnotherAreRefusedWithTheCure() {
        SingleOutputStreamOperator<Frame> used = plainFrames();

        assertThatThrownBy(() -> Tensorfeed.convertFrames(used.rebalance(), settings))
                .hasMessageContaining(".returns(TensorfeedTypes.FRAME)");
        assertThatThrownBy(() -> Tensorfeed.convertFrames(used, settings))
                .hasMessageContaining(".returns(TensorfeedTypes.FRAME)");
    }

    private SingleOutputStreamOperator<Frame> plainFrames() {
        return env.fromSequence(0, 9)
                .map(sequence -> Frame.builder("cam", sequence, "gray8", 1, 1).build());
    }

    @Test
    void framesThatFlinkWouldCopyWithKryoAreRefusedWithTheCure() {
        assertThatThrownBy(() -> Tensorfeed.convert(frames, settings))
                .hasMessageContaining(".returns(TensorfeedTypes.FRAME_INPUT)");
    }
}
