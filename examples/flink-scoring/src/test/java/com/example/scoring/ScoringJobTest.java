package com.example.scoring;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tensorfeed.schemas.Frame;
import java.util.List;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class ScoringJobTest {
    private final StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(1);

    /** Frame 2 has no pixels. */
    private final SingleOutputStreamOperator<Score> scores = ScoringJob.score(flink.fromSequence(0, 4)
            .map(sequence -> sequence == 2
                    ? Frame.builder("dock-1", sequence, "gray8", 640, 480).build()
                    : FoggyCamera.frame(sequence)));

    @Test
    void eachGoodFrameIsScoredInOrder() throws Exception {
        List<Score> all = scores.executeAndCollect(10);

        assertEquals(List.of(0L, 1L, 3L, 4L), all.stream().map(Score::sequence).toList());
        for (Score score : all) {
            assertEquals(0.5 - 0.05 * score.sequence(), score.contrast(), 0.002);
        }
    }

    @Test
    void aBadFrameIsNamedWithItsCause() throws Exception {
        List<String> rejections = scores.getSideOutput(Scorer.REJECTIONS).executeAndCollect(10);

        assertEquals(1, rejections.size());
        assertTrue(rejections.get(0).startsWith("dock-1 #2 PLANE_OUT_OF_BOUNDS: "), rejections.get(0));
    }

    @Test
    void sourceConversionAndModelAreOneChain() {
        scores.print();

        assertEquals(1, flink.getStreamGraph().getJobGraph().getNumberOfVertices());
    }
}
