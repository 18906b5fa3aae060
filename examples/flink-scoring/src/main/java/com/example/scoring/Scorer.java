package com.example.scoring;

import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Tensor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Runs the model on each tensor. A model with weights would be loaded in {@code open}. */
final class Scorer extends ProcessFunction<FrameResult, Score> {
    /** A line for each frame that has no score because it was rejected. */
    static final OutputTag<String> REJECTIONS = new OutputTag<>("rejections", Types.STRING);

    private static final long serialVersionUID = 1L;

    @Override
    public void processElement(FrameResult result, Context context, Collector<Score> out) {
        FrameEvent event = result.event();
        if (event.status().equals(FrameEvent.REJECTED)) {
            Finding cause = event.findings().get(0);
            String frame = event.streamId() + " #" + event.sequence();
            context.output(REJECTIONS, frame + " " + cause.code() + ": " + cause.message());
        }
        for (Tensor tensor : result.tensors()) {
            double contrast = ContrastModel.score(tensor.data().asBuffer().asFloatBuffer());
            out.collect(new Score(tensor.streamId(), tensor.sequence(), contrast));
        }
    }
}
