package io.tensorfeed.job;

import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.schemas.Tensor;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/**
 * The sink writes one record for each element, so this splits a result into one piece for each tensor, and then one with
 * no tensor for the event. No checkpoint barrier can fall inside a call, so all of them share a transaction.
 */
final class RecordSplitter extends RichFlatMapFunction<FrameResult, FrameResult> {
    private static final long serialVersionUID = 1L;

    private final Routes routes;
    private final Properties producer;
    private transient @Nullable SizeGuard guard;
    private transient @Nullable Counter oversized;

    RecordSplitter(Routes routes, Properties producer) {
        this.routes = routes;
        this.producer = producer;
    }

    /** Limits are read at every start, so that lowering one under a running job costs one restart, not a loop. */
    @Override
    public void open(OpenContext context) throws ConfigException, IOException {
        Map<String, SizeLimit> limits = new HashMap<>();
        try (BrokerProbe probe = BrokerProbe.open(producer)) {
            ProducerConfig parsed = ClientProperties.parse(producer);
            for (String topic : routes.topics()) {
                limits.put(topic, SizeLimit.of(topic, probe.topicSettings(topic), parsed));
            }
        }
        guard = new SizeGuard(routes, limits);
        oversized = getRuntimeContext().getMetricGroup().addGroup("tensorfeed").counter("framesTooLargeForKafka");
    }

    @Override
    public void flatMap(FrameResult result, Collector<FrameResult> out) {
        FrameResult rejection = Objects.requireNonNull(guard).rejectionOf(result);
        if (rejection != null) {
            Objects.requireNonNull(oversized).inc();
            out.collect(rejection);
            return;
        }
        for (Tensor tensor : result.tensors()) {
            out.collect(new FrameResult(result.event(), List.of(tensor), result.envelope()));
        }
        out.collect(new FrameResult(result.event(), List.of(), result.envelope()));
    }
}
