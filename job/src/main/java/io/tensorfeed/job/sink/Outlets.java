package io.tensorfeed.job.sink;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.BrokerProbe;
import io.tensorfeed.job.kafka.ClientProperties;
import io.tensorfeed.job.sink.OutputType.Output;
import io.tensorfeed.schemas.client.segments.Segments;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The topics that the job writes, and what they take.
 *
 * @param split whether a tensor that is too large for its topic goes as segments
 * @param guess whether a topic that does not tell its limit is taken to have the usual one
 */
public record Outlets(Routes routes, Properties producer, boolean split, boolean guess) implements Serializable {

    public static Outlets of(JobConfig config) throws ConfigException {
        boolean split = config.segments().split();
        boolean sized = config.kafka().producer().containsKey("max.request.size")
                || config.kafka().properties().containsKey("max.request.size");
        // A guess that is too low costs only segments. Without them it would cost frames.
        return new Outlets(Routes.of(config), ClientProperties.producer(config), split, split && !sized);
    }

    public SizeLimit limitOf(String topic, Optional<Config> settings) {
        return SizeLimit.of(topic, settings, ClientProperties.parse(producer), guess);
    }

    /** Limits are read at every start, so that lowering one under a running job costs one restart, not a loop. */
    public Map<String, SizeLimit> askLimits() throws ConfigException, IOException {
        Map<String, SizeLimit> limits = new HashMap<>();
        try (BrokerProbe probe = BrokerProbe.open(producer)) {
            for (String topic : routes.topics()) {
                limits.put(topic, limitOf(topic, probe.topicSettings(topic)));
            }
        }
        return limits;
    }

    /** Emits the record, or its segments. */
    public static void emit(ProducerRecord<byte[], byte[]> record, SizeLimit limit, Collector<Output> out) {
        for (ProducerRecord<byte[], byte[]> piece : Segments.split(record, limit)) {
            out.collect(new Output(piece));
        }
    }

    /** The producer's properties may hold secrets. */
    @Override
    public String toString() {
        return "Outlets[" + routes + "]";
    }
}
