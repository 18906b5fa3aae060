package io.tensorfeed.schemas.client.segments;

import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * The largest record that can be written to a topic, with its key, its headers and Kafka's framing.
 *
 * @param setting the one that is tightest, in words that follow "raise"
 */
public record SizeLimit(long bytes, String setting) {
    /** A little under a broker's default {@code message.max.bytes}, and what hosted services allow at least. */
    public static final int USUAL_BYTES = 1_000_000;

    /** A batch's header (61 bytes), a record's fixed fields (21), and the lengths of key, value and headers (15). */
    private static final int FRAMING_BYTES = 97;

    /** The lengths of a header's name and value. */
    private static final int HEADER_FRAMING_BYTES = 10;

    /**
     * The tightest of the producer's and the topic's limits.
     *
     * @param guess whether a topic that does not tell its limit is taken to have the usual one
     */
    public static SizeLimit of(String topic, Optional<Config> settings, ProducerConfig producer, boolean guess) {
        SizeLimit limit = new SizeLimit(producer.getInt("max.request.size"), "max.request.size under kafka.producer")
                .atMost(producer.getLong("buffer.memory"), "buffer.memory under kafka.producer");
        String recompression = value(settings, "compression.type").orElse("producer");
        boolean compressed = !producer.getString("compression.type").equals("none")
                || !(recompression.equals("producer") || recompression.equals("uncompressed"));
        for (String key : new String[] {"max.message.bytes", "segment.bytes"}) {
            long bytes = value(settings, key).map(Long::parseLong).orElse(Long.MAX_VALUE);
            // The broker measures a batch once it is compressed, and compressing noise makes it a little larger.
            limit = limit.atMost(compressed ? bytes - bytes / 64 - 128 : bytes, key + " of the topic " + topic);
        }
        return guess && value(settings, "max.message.bytes").isEmpty()
                ? limit.atMost(USUAL_BYTES, "max.request.size under kafka.producer to the limit of the topic " + topic)
                : limit;
    }

    /** The producer's settings as Kafka reads them, with its defaults filled in and its config providers asked. */
    public static ProducerConfig parse(Properties producer) {
        return new ProducerConfig(withSerializers(producer));
    }

    /** A copy from which a producer of bytes can be made. */
    public static Properties withSerializers(Properties producer) {
        Properties complete = new Properties();
        complete.putAll(producer);
        // Kafka requires these, but the properties leave them to whoever makes the producer.
        complete.setProperty("key.serializer", ByteArraySerializer.class.getName());
        complete.setProperty("value.serializer", ByteArraySerializer.class.getName());
        return complete;
    }

    /** What a record takes beside its value: never less than the producer or the broker counts. */
    public static long bytesAround(byte @Nullable [] key, Iterable<Header> headers) {
        long bytes = FRAMING_BYTES + (key == null ? 0L : key.length);
        for (Header header : headers) {
            byte[] value = header.value();
            bytes += HEADER_FRAMING_BYTES + (long) header.key().length() + (value == null ? 0 : value.length);
        }
        return bytes;
    }

    /** One setting's value. Services that speak Kafka's protocol leave some out. */
    public static Optional<String> value(Optional<Config> settings, String key) {
        return settings.map(all -> all.get(key)).map(entry -> entry.value());
    }

    private SizeLimit atMost(long other, String otherSetting) {
        return other < bytes ? new SizeLimit(other, otherSetting) : this;
    }
}
