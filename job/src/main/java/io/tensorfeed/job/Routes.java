package io.tensorfeed.job;

import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.RecordHeaders;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka record that each tensor and event becomes, and its size.
 *
 * @param tensorTopics by recipe name
 */
record Routes(Map<String, String> tensorTopics, String eventTopic) implements Serializable {

    /** A batch's header (61 bytes), a record's fixed fields (21), and the lengths of key, value and headers (15). */
    private static final int FRAMING_BYTES = 97;

    /** The lengths of a header's name and value. */
    private static final int HEADER_FRAMING_BYTES = 10;

    static Routes of(JobConfig config) {
        Map<String, String> topics = new LinkedHashMap<>();
        for (Recipe recipe : config.recipes()) {
            topics.put(recipe.name(), config.topicOf(recipe.name()));
        }
        return new Routes(topics, config.topics().events());
    }

    /** Every topic that may be written. */
    List<String> topics() {
        return Stream.concat(tensorTopics.values().stream(), Stream.of(eventTopic))
                .distinct()
                .toList();
    }

    String topicOf(Tensor tensor) {
        return Objects.requireNonNull(tensorTopics.get(tensor.recipe()), tensor.recipe());
    }

    /** Copies the tensor's data, which the converter may reuse afterwards. */
    ProducerRecord<byte[], byte[]> tensorRecord(FrameResult result, Tensor tensor) {
        return record(topicOf(tensor), result, TensorCodec.encode(tensor), tensor.recipe());
    }

    ProducerRecord<byte[], byte[]> eventRecord(FrameResult result) {
        return record(eventTopic, result, FrameEventCodec.encode(result.event()), null);
    }

    /** Never less than the producer or the broker counts. */
    static long tensorBytes(FrameResult result, Tensor tensor) {
        return TensorCodec.encodedSize(tensor) + bytesAround(result, tensor.recipe());
    }

    /** Never less than the producer or the broker counts. */
    static long eventBytes(FrameResult result) {
        return FrameEventCodec.encode(result.event()).length + bytesAround(result, null);
    }

    private static long bytesAround(FrameResult result, @Nullable String recipe) {
        byte[] key = key(result);
        long bytes = FRAMING_BYTES + (key == null ? 0L : key.length);
        for (Header header : headers(result, recipe)) {
            bytes += HEADER_FRAMING_BYTES + (long) header.key().length() + header.value().length;
        }
        return bytes;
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
