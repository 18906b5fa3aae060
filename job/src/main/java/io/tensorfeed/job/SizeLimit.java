package io.tensorfeed.job;

import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * The largest record that can be written to a topic, with its key, its headers and Kafka's framing.
 *
 * @param setting the one that is tightest, in words that follow "raise"
 */
record SizeLimit(long bytes, String setting) {

    /** Where the topic's settings cannot be read, the producer's alone decide. */
    static SizeLimit of(String topic, Optional<Config> settings, ProducerConfig producer) {
        SizeLimit limit = new SizeLimit(producer.getInt("max.request.size"), "max.request.size under kafka.producer")
                .atMost(producer.getLong("buffer.memory"), "buffer.memory under kafka.producer");
        String recompression = BrokerProbe.value(settings, "compression.type").orElse("producer");
        boolean compressed = !producer.getString("compression.type").equals("none")
                || !(recompression.equals("producer") || recompression.equals("uncompressed"));
        for (String key : new String[] {"max.message.bytes", "segment.bytes"}) {
            long bytes = BrokerProbe.value(settings, key).map(Long::parseLong).orElse(Long.MAX_VALUE);
            // The broker measures a batch once it is compressed, and compressing noise makes it a little larger.
            limit = limit.atMost(compressed ? bytes - bytes / 64 - 128 : bytes, key + " of the topic " + topic);
        }
        return limit;
    }

    private SizeLimit atMost(long other, String otherSetting) {
        return other < bytes ? new SizeLimit(other, otherSetting) : this;
    }
}
