package io.tensorfeed.bench;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.job.TensorfeedJob;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.sink.OutputTopics;
import io.tensorfeed.job.sink.OutputType;
import io.tensorfeed.job.sink.OutputType.Output;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.client.segments.Segments;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.io.IOException;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The job's source and sink with nothing between them: the ceiling that the benchmark measures the job against. */
final class PassThrough extends RichFlatMapFunction<FrameInput, Output> {
    private static final long serialVersionUID = 1L;
    private static final byte[] EVENT = new byte[256];

    private final OutputTopics topics;
    private final String tensorTopic;
    private final int tensorBytes;
    private transient byte @Nullable [] tensor;
    private transient @Nullable SizeLimit limit;

    private PassThrough(JobConfig config, int tensorBytes) throws ConfigException {
        this.topics = OutputTopics.of(config);
        this.tensorTopic = config.topicOf(config.recipes().get(0).name());
        this.tensorBytes = tensorBytes;
    }

    /** For each frame, writes zeros in the sizes of a tensor's record and an event's, in segments where need be. */
    static StreamGraph graph(StreamExecutionEnvironment flink, JobConfig config, int tensorBytes)
            throws ConfigException {
        PassThrough forward = new PassThrough(config, tensorBytes);
        return TensorfeedJob.around(flink, config, frames -> frames.flatMap(forward, new OutputType()));
    }

    @Override
    public void open(OpenContext context) throws ConfigException, IOException {
        tensor = new byte[tensorBytes];
        limit = topics.askLimits().get(tensorTopic);
    }

    @Override
    public void flatMap(FrameInput input, Collector<Output> out) {
        if (input instanceof FrameInput.CaughtUp) {
            return;
        }
        ByteSlice slice = input.envelope().key();
        byte[] key = slice == null ? null : slice.toArray();

        Segments.split(new ProducerRecord<>(tensorTopic, key, tensor), Objects.requireNonNull(limit))
                .forEach(piece -> out.collect(new Output(piece)));
        out.collect(new Output(new ProducerRecord<>(topics.eventTopic(), key, EVENT)));
    }
}
