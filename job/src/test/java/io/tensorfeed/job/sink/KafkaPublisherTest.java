package io.tensorfeed.job.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.convert.Publisher;
import io.tensorfeed.convert.Ticket;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.sink.OutputType.Output;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.metrics.SimpleCounter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaPublisherTest {
    private static final Framing FRAMING = Framing.confluent(3);

    private final List<Output> records = new ArrayList<>();
    private final SimpleCounter oversized = new SimpleCounter();
    private final List<FrameResult> published = new ArrayList<>();

    /** Publishes a frame whose regions each give a warning, to topics that take 16 KiB and no segments. */
    private FrameEvent publish(int side, int strayRegions) throws Exception {
        JobConfig config = ConfigLoader.parse(
                "recipes: {whole: {width: " + side + ", height: " + side + "}, parts: {each: region, fit: none}}\n"
                        + "kafka: {bootstrap: 'broker.invalid:9092'}",
                Path.of("."),
                Map.of());
        OutputTopics usual = OutputTopics.of(config);
        SizeLimit limit = new SizeLimit(EventFitter.LEAST_EVENT_LIMIT, "the limit");
        KafkaPublisher kafka = new KafkaPublisher(
                new OutputTopics(
                        usual.recipeTopics(), Set.of(), usual.eventTopic(), usual.producer(), false, false, false),
                Map.of("tensors", limit, "frame-events", limit),
                Map.of("tensors", FRAMING, "frame-events", Framing.SINGLE_OBJECT),
                oversized,
                new ListCollector<>(records));
        Publisher watched = new Publisher() {
            @Override
            public TensorBuffers.Claim claim(Tensor tensor, Plan plan, Envelope envelope)
                    throws RejectedFrameException {
                return kafka.claim(tensor, plan, envelope);
            }

            @Override
            public FrameResult commit(Ticket ticket, FrameResult result) {
                published.add(result);
                return kafka.commit(ticket, result);
            }
        };
        try (Converter converter =
                Converter.publishingTo(watched, config.converterSettings(Backend.CPU), Slot.named("test"))) {
            converter.submit(FrameInput.of(Frame.builder("cam", 0, "gray8", 2, 1)
                    .regions(Collections.nCopies(strayRegions, new Region(9, 9, 1, 1, null)))
                    .attributes(Map.of("site", "north"))
                    .data(new byte[] {1, 2})
                    .build()));
            converter.drain();
        }
        return FrameEventCodec.decode(records.get(records.size() - 1).record().value());
    }

    @Test
    void aTensorIsConvertedStraightIntoItsRecordInARegistrysFramingToo() throws Exception {
        assertThat(publish(8, 0).status()).isEqualTo(FrameEvent.ACCEPTED);

        Tensor tensor = published.get(0).tensors().get(0);
        assertThat(records.get(0).record().value())
                .isSameAs(tensor.data().array())
                .isEqualTo(TensorCodec.encode(tensor, FRAMING));
        assertThat(oversized.getCount()).isZero();
    }

    @Test
    void aTensorThatIsTooLargeForItsTopicIsNeverMadeAndItsFrameKeepsItsWarnings() throws Exception {
        assertThat(publish(64, 1).findings()).extracting(Finding::code).containsExactly("TOO_LARGE", "REGION_CLIPPED");
        assertThat(published.get(0).tensors()).isEmpty();
        assertThat(oversized.getCount()).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 64})
    void warningsThatDoNotFitGoBeforeTheAttributesDo(int side) throws Exception {
        FrameEvent event = publish(side, 256);

        assertThat(event.findings()).extracting(Finding::code).containsExactly("TOO_LARGE");
        assertThat(event.attributes()).containsEntry("site", "north");
        assertThat(records).hasSize(1);
        assertThat(oversized.getCount()).isOne();
    }
}
