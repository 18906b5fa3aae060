package io.tensorfeed.job.sink;

import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.RecordHeaders;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.schemas.registry.SchemaRegistry;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka record that each tensor and event becomes, and its size.
 *
 * @param tensorTopics by recipe name
 */
public record Routes(Map<String, String> tensorTopics, String eventTopic) implements Serializable {

    public static Routes of(JobConfig config) {
        Map<String, String> topics = new LinkedHashMap<>();
        for (Recipe recipe : config.recipes()) {
            topics.put(recipe.name(), config.topicOf(recipe.name()));
        }
        return new Routes(topics, config.topics().events());
    }

    /** Every topic that may be written. */
    public List<String> topics() {
        return Stream.concat(tensorTopics.values().stream(), Stream.of(eventTopic))
                .distinct()
                .toList();
    }

    String topicOf(Tensor tensor) {
        return Objects.requireNonNull(tensorTopics.get(tensor.recipe()), tensor.recipe());
    }

    /** By topic. It asks the registry once for each, if its framing is to be written. */
    public Map<String, Framing> framings(@Nullable RegistrySettings settings) {
        SchemaRegistry registry = settings == null ? null : new SchemaRegistry(settings);
        Map<String, Framing> framings = new HashMap<>();
        for (String topic : topics()) {
            Schema schema = topic.equals(eventTopic) ? FrameEventCodec.schema() : TensorCodec.schema();
            framings.put(topic, registry == null ? Framing.SINGLE_OBJECT : registry.framing(topic, schema));
        }
        return framings;
    }

    /** Its value may be the array that holds the tensor's data, which the converter reuses. */
    ProducerRecord<byte[], byte[]> tensorRecord(FrameResult result, Tensor tensor, Framing framing) {
        byte[] value = framing.equals(Framing.SINGLE_OBJECT)
                ? TensorCodec.encodeInPlace(tensor)
                : TensorCodec.encode(tensor, framing);
        return record(topicOf(tensor), result, value, tensor.recipe());
    }

    ProducerRecord<byte[], byte[]> eventRecord(FrameResult result, Framing framing) {
        return record(eventTopic, result, FrameEventCodec.encode(result.event(), framing), null);
    }

    /** What the record of a recipe's tensor, or else of the event, takes beside its value. */
    static long bytesAround(FrameResult result, @Nullable String recipe) {
        return SizeLimit.bytesAround(key(result), headers(result, recipe));
    }

    private static ProducerRecord<byte[], byte[]> record(
            String topic, FrameResult result, byte[] value, @Nullable String recipe) {
        // With no timestamp the producer stamps the time of publishing: brokers refuse a camera clock that runs ahead.
        return new ProducerRecord<>(topic, null, null, key(result), value, headers(result, recipe));
    }

    private static byte @Nullable [] key(FrameResult result) {
        String streamId = result.event().streamId();
        return streamId == null ? null : streamId.getBytes(StandardCharsets.UTF_8);
    }

    private static List<Header> headers(FrameResult result, @Nullable String recipe) {
        List<Header> headers = new ArrayList<>(2);
        ByteSlice traceparent = result.envelope().traceparent();
        if (traceparent != null) {
            headers.add(new RecordHeader(RecordHeaders.TRACEPARENT, traceparent.toArray()));
        }
        if (recipe != null) {
            headers.add(new RecordHeader(RecordHeaders.RECIPE, recipe.getBytes(StandardCharsets.UTF_8)));
        }
        return headers;
    }
}
