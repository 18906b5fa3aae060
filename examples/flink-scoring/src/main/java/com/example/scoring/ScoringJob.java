package com.example.scoring;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.flink.Tensorfeed;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Frame;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Converts frames and scores them in one chain, so that no tensor crosses the network or reaches a topic. */
public final class ScoringJob {
    private static final Recipe MODEL_INPUT = Recipe.builder("contrast")
            .size(ContrastModel.SIDE, ContrastModel.SIDE)
            .channels(Channels.GRAY)
            .build();

    private ScoringJob() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
        DataStream<Frame> frames = flink.fromSequence(0, 9).map(FoggyCamera::frame);

        SingleOutputStreamOperator<Score> scores = score(frames);
        scores.print();
        scores.getSideOutput(Scorer.REJECTIONS).printToErr();
        flink.execute("Score frames");
    }

    static SingleOutputStreamOperator<Score> score(DataStream<Frame> frames) {
        return Tensorfeed.convertFrames(frames, ConverterSettings.of(MODEL_INPUT))
                .uid("convert")
                .process(new Scorer())
                .name("Score");
    }
}
