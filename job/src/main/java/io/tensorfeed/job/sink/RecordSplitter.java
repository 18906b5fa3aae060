package io.tensorfeed.job.sink;

import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.Backoff;
import io.tensorfeed.job.sink.OutputType.Output;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.registry.RegistryException;
import io.tensorfeed.schemas.registry.RegistrySettings;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * The sink writes one record for each element, so this turns a result into its tensors' records, or their segments, and
 * then its event's. No checkpoint barrier can fall inside a call, so all of them share a transaction.
 */
public final class RecordSplitter extends RichFlatMapFunction<FrameResult, Output> {
    private static final long serialVersionUID = 1L;

    private record Opened(SizeGuard guard, Map<String, Framing> framings, Counter oversized) {
        Framing framingOf(String topic) {
            return Objects.requireNonNull(framings.get(topic), topic);
        }
    }

    private final Outlets outlets;
    private final @Nullable RegistrySettings registry;
    private transient @Nullable Opened opened;

    public RecordSplitter(Outlets outlets, @Nullable RegistrySettings registry) {
        this.outlets = outlets;
        this.registry = registry;
    }

    @Override
    public void open(OpenContext context) throws ConfigException, IOException, InterruptedException {
        Map<String, Framing> framings = awaitFramings();
        opened = new Opened(
                new SizeGuard(outlets.routes(), outlets.askLimits(), outlets.split()),
                framings,
                getRuntimeContext().getMetricGroup().addGroup("tensorfeed").counter("framesTooLargeForKafka"));
    }

    /** A restart would not bring the registry back, so the task waits for it. */
    private Map<String, Framing> awaitFramings() throws InterruptedException {
        Backoff backoff = new Backoff();
        while (true) {
            try {
                return outlets.routes().framings(registry);
            } catch (RegistryException e) {
                Thread.sleep(backoff.after(e).toMillis());
            }
        }
    }

    @Override
    public void flatMap(FrameResult made, Collector<Output> out) {
        Opened now = Objects.requireNonNull(opened);
        Routes routes = outlets.routes();
        FrameResult rejection = now.guard().rejectionOf(made);
        if (rejection != null) {
            now.oversized().inc();
        }
        FrameResult result = rejection == null ? made : rejection;
        for (Tensor tensor : result.tensors()) {
            String topic = routes.topicOf(tensor);
            Outlets.emit(
                    routes.tensorRecord(result, tensor, now.framingOf(topic)),
                    now.guard().limitOf(topic),
                    out);
        }
        out.collect(new Output(routes.eventRecord(result, now.framingOf(routes.eventTopic()))));
    }
}
