package io.tensorfeed.job;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.flink.ConvertOperator;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.control.RecipeFollower;
import io.tensorfeed.job.kafka.ClientProperties;
import io.tensorfeed.job.sink.KafkaPublisher;
import io.tensorfeed.job.sink.OutputSink;
import io.tensorfeed.job.sink.OutputTopics;
import io.tensorfeed.job.sink.OutputType;
import io.tensorfeed.job.sink.OutputType.Output;
import io.tensorfeed.job.source.FrameSource;
import io.tensorfeed.job.status.StatusWriter;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Spelling;
import java.util.function.Function;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.graph.StreamingJobGraphGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the job: one chain from the frame topics to the tensor and event topics. */
public final class TensorfeedJob {
    private static final Logger LOG = LoggerFactory.getLogger(TensorfeedJob.class);

    // Savepoints find their state by these. They name roles, not classes, and must never change.
    private static final String SOURCE_UID = "tensorfeed-source";
    private static final String CONVERT_UID = "tensorfeed-convert";

    private static final String SINK_UID = "tensorfeed-sink";

    private TensorfeedJob() {}

    /** The job, ready to submit. Kafka is not contacted: {@link StartupChecks} does that. */
    public static StreamGraph graph(StreamExecutionEnvironment flink, JobConfig config, Backend whenUnset)
            throws ConfigException {
        ConverterSettings settings = config.converterSettings(whenUnset);
        OutputTopics topics = OutputTopics.of(config);
        LOG.info(
                "Starting {} {}, from {} to {}, with the recipes {} on the backend {}",
                Text.quote(config.name()),
                Spelling.of(config.delivery()),
                config.topics().frames(),
                topics.all(),
                config.recipes().stream()
                        .map(recipe -> Text.quote(recipe.name()) + " (" + recipe.hash() + ")")
                        .toList(),
                Spelling.of(settings.backend()));
        ConvertOperator<Output> convert = new ConvertOperator<>(
                settings,
                KafkaPublisher.opener(topics, config.registry()),
                FrameSource.archive(config, ClientProperties.consumer(config)));
        if (config.topics().control() != null) {
            convert.controlWith(RecipeFollower.opener(config, StartupChecks::requireOutputs));
        }
        convert.reportingTo(StatusWriter.opener(config));
        return around(
                flink,
                config,
                frames -> frames.transform("convert", new OutputType(), convert).uid(CONVERT_UID));
    }

    /** The source and the sink, with {@code work} between them. */
    public static StreamGraph around(
            StreamExecutionEnvironment flink,
            JobConfig config,
            Function<DataStream<FrameInput>, DataStream<Output>> work)
            throws ConfigException {
        if (config.parallelism() != null) {
            flink.setParallelism(config.parallelism());
        }
        flink.enableCheckpointing(config.checkpointInterval().toMillis(), CheckpointingMode.EXACTLY_ONCE);
        if (flink.getConfiguration()
                .getOptional(CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION)
                .isEmpty()) {
            // A job that is failing can take no savepoint, and by default Flink deletes its checkpoints as it ends.
            flink.getCheckpointConfig()
                    .setExternalizedCheckpointRetention(ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
        }

        DataStream<FrameInput> frames = flink.fromSource(
                        new FrameSource(config, ClientProperties.consumer(config), OutputTopics.of(config)),
                        WatermarkStrategy.noWatermarks(),
                        "frames")
                .uid(SOURCE_UID);
        work.apply(frames).sinkTo(new OutputSink(config)).name("publish").uid(SINK_UID);

        // On a copy: asking fills a cache in the graph with our classes, which a JobManager could then not read.
        requireOneChain(flink.getStreamGraph(false));
        StreamGraph graph = flink.getStreamGraph();
        graph.setJobName(config.name());
        return graph;
    }

    /** Across a break, pixels would be serialised, and a barrier could part a frame's tensors from its event. */
    private static void requireOneChain(StreamGraph graph) throws ConfigException {
        for (StreamNode node : graph.getStreamNodes()) {
            for (StreamEdge edge : node.getOutEdges()) {
                if (!StreamingJobGraphGenerator.isChainable(edge, graph)) {
                    throw new ConfigException("the job must run as one chain, but Flink would break it after "
                            + node.getOperatorName()
                            + "; set pipeline.operator-chaining.enabled to true in Flink's configuration");
                }
            }
        }
    }
}
