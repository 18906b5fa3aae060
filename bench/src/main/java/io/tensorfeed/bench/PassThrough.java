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
import java.io.Serializable;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The job's source and sink with nothing between them: the ceiling that the benchmark measures the job against. */
final class PassThrough {
    /** The values of a tensor's record and an event's. They are only read, so the same arrays may serve every frame. */
    @SuppressWarnings("ArrayRecordComponent") // Passed on and never compared.
    record Values(byte[] tensor, byte[] event) {}

    /** Stands in for validation, conversion and encoding. Each slot has its own copy. */
    @FunctionalInterface
    interface StandIn extends Serializable {
        Values valuesOf(FrameInput input);
    }

    private PassThrough() {}

    /** Writes to the first recipe's topic and the event topic, under the input's key, in segments where need be. */
    static StreamGraph graph(StreamExecutionEnvironment flink, JobConfig config, StandIn standIn)
            throws ConfigException {
        Forward forward = new Forward(
                OutputTopics.of(config), config.topicOf(config.recipes().get(0).name()), standIn);
        return TensorfeedJob.around(flink, config, frames -> frames.flatMap(forward, new OutputType()));
    }

    private static final class Forward extends RichFlatMapFunction<FrameInput, Output> {
        private static final long serialVersionUID = 1L;

        private final OutputTopics topics;
        private final String tensorTopic;
        private final StandIn standIn;
        private transient @Nullable SizeLimit limit;

        Forward(OutputTopics topics, String tensorTopic, StandIn standIn) {
            this.topics = topics;
            this.tensorTopic = tensorTopic;
            this.standIn = standIn;
        }

        @Override
        public void open(OpenContext context) throws ConfigException, IOException {
            limit = topics.askLimits().get(tensorTopic);
        }

        @Override
        public void flatMap(FrameInput input, Collector<Output> out) {
            if (input instanceof FrameInput.CaughtUp) {
                return;
            }
            ByteSlice slice = input.envelope().key();
            byte[] key = slice == null ? null : slice.toArray();
            Values values = standIn.valuesOf(input);
            Segments.split(new ProducerRecord<>(tensorTopic, key, values.tensor()), Objects.requireNonNull(limit))
                    .forEach(piece -> out.collect(new Output(piece)));
            out.collect(new Output(new ProducerRecord<>(topics.eventTopic(), key, values.event())));
        }
    }
}
