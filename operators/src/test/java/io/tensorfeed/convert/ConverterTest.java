package io.tensorfeed.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.recipe.Border;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorSummary;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.PlantedEngine;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.Works;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConverterTest {
    private static final Recipe BOXED = Recipe.builder("boxed")
            .preset(Preset.YOLO)
            .size(8, 8)
            .dtype(Dtype.UINT8)
            .build();

    private final List<FrameResult> results = new ArrayList<>();

    private static Frame.Builder gray(String stream, long sequence, int width, int height) {
        return Frame.builder(stream, sequence, "gray8", width, height)
                .data(new RandomFrames(sequence).bytes(width * height));
    }

    private static ConverterSettings onCpu(Recipe... recipes) {
        return ConverterSettings.of(recipes).withBackend(Backend.CPU);
    }

    private FrameResult convert(ConverterSettings settings, FrameInput input) {
        try (Converter converter = Converter.open(settings, Slot.named("test"), results::add)) {
            converter.submit(input);
            converter.drain();
        }
        return results.get(results.size() - 1);
    }

    @Test
    void aRegionsTensorMapsBackToThePictureAndKeepsItsIndex() {
        Recipe crops = Recipe.builder("crops")
                .each(Each.REGION)
                .fit(Fit.LETTERBOX)
                .size(20, 20)
                .border(new Border(1, 2, 0, 0))
                .build();
        Frame frame = gray("dock", 7, 30, 40)
                .rotation(90)
                .attributes(Map.of("site", "north"))
                .regions(List.of(new Region(40, 0, 5, 5, "gone"), new Region(30, 4, 99, 5, "cut")))
                .build();
        FrameResult result = convert(onCpu(BOXED, crops), FrameInput.of(frame));

        assertThat(result.event().findings())
                .extracting(Finding::code, Finding::recipe, Finding::region)
                .containsExactly(tuple("REGION_CLIPPED", "crops", 0), tuple("REGION_CLIPPED", "crops", 1));
        assertThat(result.event().tensors()).extracting(TensorSummary::recipe).containsExactly("boxed", "crops");
        Tensor tensor = result.tensors().get(1);
        assertThat(tensor.summary())
                .isEqualTo(
                        new TensorSummary("crops", 1, "float32", "chw", List.of(3, 22, 21), 2, 2, 1 - 60, 2 + 5 - 8));
        assertThat(tensor)
                .extracting(
                        Tensor::index,
                        Tensor::count,
                        Tensor::regionId,
                        Tensor::pictureWidth,
                        Tensor::pictureHeight,
                        Tensor::warnings,
                        Tensor::attributes)
                .containsExactly(1, 2, "cut", 40, 30, List.of("REGION_CLIPPED"), Map.of("site", "north"));
    }

    @Test
    void theEnvelopeSuppliesAMissingTimeAndAWrongKeyWarns() {
        Envelope envelope = new Envelope(new Source("frames", 1, 9), ByteSlice.of(new byte[] {'x'}), 5000L, null);
        FrameResult result = convert(
                onCpu(BOXED), new FrameInput.Parsed(gray("dock", 0, 4, 4).build(), envelope));
        assertThat(result.event().findings()).extracting(Finding::code).containsExactly("KEY_MISMATCH");
        assertThat(result.tensors().get(0))
                .extracting(Tensor::captureTimeMicros, Tensor::source)
                .containsExactly(5000L, envelope.source());
        assertThat(convert(
                                onCpu(BOXED),
                                new FrameInput.Parsed(gray("x", 0, 4, 4).build(), envelope))
                        .event()
                        .findings())
                .isEmpty();
    }

    @Test
    void tooManyTensorBytesComeBeforeAWrongLayout() {
        ConverterSettings settings = onCpu(BOXED).withLimits(new Limits(100, 100, 1, 100, 100, 191));
        Finding error = convert(
                        settings,
                        FrameInput.of(gray("dock", 0, 4, 4).data(new byte[1]).build()))
                .event()
                .findings()
                .get(0);
        assertThat(error)
                .extracting(Finding::code, Finding::expected, Finding::actual)
                .containsExactly("TOO_LARGE", 191L, 192L);
    }

    @ParameterizedTest
    @CsvSource({"16384, 4, 256, pillow_lanczos, 8388608", "2400, 2400, 256, opencv_area, 1073741824"})
    void regionsThatWouldCostTooMuchAreRefusedBeforeTheyArePlanned(
            int width, int height, int count, String filter, String limit) {
        Recipe recipe = Recipe.builder("crops")
                .each(Each.REGION)
                .size(32, 32)
                .interpolation(Interpolation.valueOf(filter.toUpperCase(Locale.ROOT)))
                .build();
        Frame frame = gray("dock", 0, width, height)
                .regions(Collections.nCopies(count, new Region(0, 0, width, height, null)))
                .build();
        assertThat(convert(onCpu(recipe), FrameInput.of(frame)).event().findings())
                .singleElement()
                .satisfies(error -> {
                    assertThat(error.code()).isEqualTo("TOO_LARGE");
                    assertThat(error.message()).contains(limit, "regions");
                });
    }

    @Test
    void theEventOfAnOversizedFrameStaysSmallWhateverItIsRejectedFor() {
        Frame frame = gray("é".repeat(9999), 3, 4, 4)
                .rotation(1)
                .attributes(Map.of("note", "x".repeat(99_999)))
                .build();
        FrameEvent event = convert(onCpu(BOXED), FrameInput.of(frame)).event();
        assertThat(event.streamId()).isEqualTo("é".repeat(512));
        assertThat(FrameEventCodec.encode(event)).hasSizeLessThan(1500);
    }

    @Test
    void recycledArraysAreUsedAgainAndNeverShowAnEarlierFrame() {
        List<byte[]> arrays = new ArrayList<>();
        List<ByteSlice> seen = new ArrayList<>();
        List<Frame> frames = List.of(
                gray("a", 1, 8, 4).build(),
                gray("b", 2, 4, 8).build(),
                gray("c", 3, 8, 4).build());
        try (Converter converter = Converter.openRecycling(onCpu(BOXED), Slot.named("test"), result -> {
            arrays.add(result.tensors().get(0).data().array());
            seen.add(ByteSlice.of(result.tensors().get(0).data().toArray()));
        })) {
            frames.forEach(frame -> converter.submit(FrameInput.of(frame)));
        }
        assertThat(arrays.get(2)).isSameAs(arrays.get(0));
        assertThat(seen)
                .isEqualTo(frames.stream()
                        .map(frame -> ByteSlice.of(Works.tensor(frame, BOXED)))
                        .toList());
    }

    @Test
    void aKeptTensorHasItsArrayToItself() {
        Frame frame = gray("dock", 300, 8, 4).build();
        assertThat(convert(onCpu(BOXED), FrameInput.of(frame))
                        .tensors()
                        .get(0)
                        .data()
                        .array())
                .isEqualTo(Works.tensor(frame, BOXED));
    }

    @Test
    void aFrameThatThePublisherRefusesNeverReachesTheEngineAndGetsItsTicketBack() {
        PlantedEngine engine = new PlantedEngine();
        Map<Ticket, FrameResult> published = new HashMap<>();
        Publisher full = new Publisher() {
            @Override
            public TensorBuffers.Claim claim(Tensor tensor, Plan plan, Envelope envelope)
                    throws RejectedFrameException {
                throw new RejectedFrameException(FindingCode.TOO_LARGE, "no room");
            }

            @Override
            public FrameResult commit(Ticket ticket, FrameResult result) {
                published.put(ticket, result);
                return result;
            }
        };
        try (Converter converter = new Converter(onCpu(BOXED), new OpenEngine(engine, null), ConverterHost.of(full))) {
            converter.accept(FrameInput.of(gray("dock", 0, 4, 4).build()), new Ticket(7, 8L));
        }
        assertThat(engine.offered()).isZero();
        assertThat(Rig.codes(published.get(new Ticket(7, 8L)))).containsExactly("TOO_LARGE");
    }

    @Test
    void resultsThatNeedNoEngineWaitTheirTurnInBoundedNumbers() {
        Recipe sampled = Recipe.builder("sampled").size(2, 2).every(400).build();
        PlantedEngine engine = new PlantedEngine();
        engine.late = true;
        Rig rig = new Rig(onCpu(sampled), engine);
        try (Converter converter = rig.converter) {
            for (int sequence = 0; sequence < 1000; sequence++) {
                converter.submit(FrameInput.of(
                        gray("a", sequence, 4, 4).rotation(sequence % 2).build()));
                assertThat(converter.inFlight()).isLessThanOrEqualTo(256);
            }
            assertThat(converter.inFlight()).isEqualTo(200);
            converter.drain();
        }
        assertThat(engine.offered()).isEqualTo(3);
        assertThat(rig.results)
                .extracting(result -> result.event().sequence().intValue())
                .isEqualTo(IntStream.range(0, 1000).boxed().toList());
    }
}
