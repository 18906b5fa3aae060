package io.tensorfeed.job.sink;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.convert.Publisher;
import io.tensorfeed.convert.Ticket;
import io.tensorfeed.flink.PublisherOpener;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.Backoff;
import io.tensorfeed.job.sink.OutputType.Output;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.RecordHeaders;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.client.segments.Segments;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import io.tensorfeed.schemas.registry.RegistryException;
import io.tensorfeed.schemas.registry.RegistrySettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * Turns a result into its tensors' and predictions' records, or their segments, and then its event's. No checkpoint barrier can fall
 * inside a call, so all of them share a transaction. A tensor is converted straight into the value of its record.
 *
 * <p>It refuses what Kafka would, since such a record would fail the job, be replayed, and fail it again for ever.
 */
public final class KafkaPublisher implements Publisher {
    private final OutputTopics topics;
    private final Map<String, SizeLimit> limits;
    private final Map<String, Framing> framings;
    private final Counter oversized;
    private final Collector<Output> out;
    /** Kafka's producer has copied a value by the time that {@code collect} returns. */
    private final TensorBuffers buffers = TensorBuffers.recycled();

    KafkaPublisher(
            OutputTopics topics,
            Map<String, SizeLimit> limits,
            Map<String, Framing> framings,
            Counter oversized,
            Collector<Output> out) {
        this.topics = topics;
        this.limits = limits;
        this.framings = framings;
        this.oversized = oversized;
        this.out = out;
    }

    public static PublisherOpener<Output> opener(OutputTopics topics, @Nullable RegistrySettings registry) {
        return (metrics, out) -> {
            Map<String, Framing> framings = awaitFramings(topics, registry);
            Counter oversized = metrics.addGroup("tensorfeed").counter("framesTooLargeForKafka");
            return new KafkaPublisher(topics, topics.askLimits(), framings, oversized, out);
        };
    }

    /** Makes a publisher of this class into one for other topics. It asks the brokers and the registry beforehand. */
    public static UnaryOperator<Publisher> redirection(OutputTopics topics, @Nullable RegistrySettings registry)
            throws ConfigException, IOException {
        Map<String, SizeLimit> limits = topics.askLimits();
        Map<String, Framing> framings = topics.askFramings(registry);
        return publisher -> {
            KafkaPublisher old = (KafkaPublisher) publisher;
            return new KafkaPublisher(topics, limits, framings, old.oversized, old.out);
        };
    }

    /** A restart would not bring the registry back, so the task waits for it. */
    private static Map<String, Framing> awaitFramings(OutputTopics topics, @Nullable RegistrySettings registry) {
        Backoff backoff = new Backoff();
        while (true) {
            try {
                return topics.askFramings(registry);
            } catch (RegistryException e) {
                backoff.sleepAfter(e);
            }
        }
    }

    @Override
    public TensorBuffers.Claim claim(Tensor tensor, Plan plan, Envelope envelope) throws RejectedFrameException {
        byte[] header = TensorCodec.header(tensor, framingOf(topics.topicOf(tensor.recipe())), plan.tensorBytes());
        requireRoom(
                "the tensor " + tensor.shape(),
                tensor.recipe(),
                tensor.region(),
                tensor.streamId(),
                (long) header.length + plan.tensorBytes(),
                envelope);
        return buffers.claim(plan, header);
    }

    @Override
    public FrameResult commit(Ticket ticket, FrameResult made) {
        FrameResult result = made;
        List<ProducerRecord<byte[], byte[]>> records = List.of();
        try {
            records = recordsOf(made);
        } catch (RejectedFrameException e) {
            result = made.rejected(e.finding(), made.event().findings());
        }
        ProducerRecord<byte[], byte[]> event = eventRecord(result);
        SizeLimit limit = limitOf(topics.eventTopic());
        if (bytesOf(event) > limit.bytes()) {
            oversized.inc(EventFitter.isTooLargeAlready(result) ? 0 : 1);
            Finding error = EventFitter.tooLarge("the frame's event", bytesOf(event), limit, made.envelope());
            result = EventFitter.fit(result, error, smaller -> bytesOf(eventRecord(smaller)) <= limit.bytes());
            event = eventRecord(result);
            records = List.of();
        }
        records.forEach(record ->
                Segments.split(record, limitOf(record.topic())).forEach(piece -> out.collect(new Output(piece))));
        out.collect(new Output(event));
        return result;
    }

    /** A tensor that was claimed has its header in front of it. The size of any other record shows only now. */
    private List<ProducerRecord<byte[], byte[]>> recordsOf(FrameResult result) throws RejectedFrameException {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (Tensor tensor : result.tensors()) {
            String topic = topics.topicOf(tensor.recipe());
            byte[] value = tensor.data().array();
            if (tensor.data().offset() == 0) {
                value = TensorCodec.encode(tensor, framingOf(topic));
                requireRoom(
                        "the tensor " + tensor.shape(),
                        tensor.recipe(),
                        tensor.region(),
                        tensor.streamId(),
                        value.length,
                        result.envelope());
            }
            records.add(record(topic, result, value, tensor.recipe()));
        }
        for (Prediction prediction : result.predictions()) {
            String topic = topics.topicOf(prediction.recipe());
            byte[] value = PredictionCodec.encode(prediction, framingOf(topic));
            requireRoom(
                    "the prediction",
                    prediction.recipe(),
                    prediction.region(),
                    prediction.streamId(),
                    value.length,
                    result.envelope());
            records.add(record(topic, result, value, prediction.recipe()));
        }
        return records;
    }

    private void requireRoom(
            String what, String recipe, @Nullable Integer region, String streamId, long value, Envelope envelope)
            throws RejectedFrameException {
        SizeLimit limit = limitOf(topics.topicOf(recipe));
        long around = SizeLimit.bytesAround(key(streamId), headers(envelope, recipe));
        if (around + value > limit.bytes() && !(topics.split() && value <= Segments.capacity(around, limit))) {
            oversized.inc();
            throw new RejectedFrameException(
                    EventFitter.tooLarge(what + " of recipe " + Text.quote(recipe), around + value, limit, envelope)
                            .withRecipe(recipe, region));
        }
    }

    private SizeLimit limitOf(String topic) {
        return Objects.requireNonNull(limits.get(topic), topic);
    }

    private Framing framingOf(String topic) {
        return Objects.requireNonNull(framings.get(topic), topic);
    }

    private ProducerRecord<byte[], byte[]> eventRecord(FrameResult result) {
        String topic = topics.eventTopic();
        return record(topic, result, FrameEventCodec.encode(result.event(), framingOf(topic)), null);
    }

    private static long bytesOf(ProducerRecord<byte[], byte[]> record) {
        return SizeLimit.bytesAround(record.key(), record.headers()) + record.value().length;
    }

    private static ProducerRecord<byte[], byte[]> record(
            String topic, FrameResult result, byte[] value, @Nullable String recipe) {
        // With no timestamp the producer stamps the time of publishing: brokers refuse a camera clock that runs ahead.
        return new ProducerRecord<>(
                topic, null, null, key(result.event().streamId()), value, headers(result.envelope(), recipe));
    }

    private static byte @Nullable [] key(@Nullable String streamId) {
        return streamId == null ? null : streamId.getBytes(StandardCharsets.UTF_8);
    }

    private static List<Header> headers(Envelope envelope, @Nullable String recipe) {
        List<Header> headers = new ArrayList<>(2);
        ByteSlice traceparent = envelope.traceparent();
        if (traceparent != null) {
            headers.add(new RecordHeader(RecordHeaders.TRACEPARENT, traceparent.toArray()));
        }
        if (recipe != null) {
            headers.add(new RecordHeader(RecordHeaders.RECIPE, recipe.getBytes(StandardCharsets.UTF_8)));
        }
        return headers;
    }
}
