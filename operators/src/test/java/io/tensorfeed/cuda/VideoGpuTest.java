package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.cuda.driver.NativeUsage;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.testing.TestClip;
import io.tensorfeed.testing.Works;
import io.tensorfeed.video.VideoDecoderKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** NVDEC and the kernels against software and the CPU, byte for byte. */
@ExtendWith(RequiresGpu.class)
class VideoGpuTest {
    private static final ConverterSettings SETTINGS = ConverterSettings.of(
                    Works.AS_IS,
                    Recipe.builder("yolo")
                            .preset(Preset.YOLO)
                            .size(96, 96)
                            .dtype(Dtype.FLOAT16)
                            .build(),
                    Recipe.builder("clip").preset(Preset.CLIP).every(3).build())
            .withGpu(GpuSettings.DEFAULT.withContext(TestEngines.CONTEXT));

    /** Each clip is a stream, and plays twice. The converter is replaced by a restored one in mid-GOP. */
    private static Map<String, List<FrameResult>> play(ConverterSettings settings, List<String> clips)
            throws IOException {
        Map<String, List<FrameResult>> results = new TreeMap<>();
        Map<String, TestClip> streams = clips.stream().collect(Collectors.toMap(name -> name, TestClip::named));
        List<byte[]> saved = List.of();
        for (int[] life : new int[][] {{0, 7}, {7, 100}}) {
            try (Converter converter = Converter.open(
                    settings,
                    Slot.named("video"),
                    result -> results.computeIfAbsent(result.event().streamId(), id -> new ArrayList<>())
                            .add(result))) {
                converter.restoreStreams(saved);
                converter.resumeAs(0, 1);
                IntStream.range(life[0], life[1])
                        .forEach(sequence -> streams.forEach((name, clip) -> {
                            if (sequence < 2 * clip.size()) {
                                converter.submit(FrameInput.of(clip.frame(name, sequence)
                                        .rotation(sequence % 4 * 90)
                                        .build()));
                            }
                        }));
                if (life[0] > 0) {
                    converter.drain();
                }
                converter.settle();
                saved = converter.saveStreams(0, 1);
            }
        }
        return results;
    }

    /** Returns the decoders that each stream had. */
    private static Map<String, Set<String>> assertEqualsCpu(ConverterSettings settings, List<String> clips)
            throws IOException {
        Map<String, List<FrameResult>> expected = play(SETTINGS.withBackend(Backend.CPU), clips);
        Map<String, List<FrameResult>> actual = play(settings.withBackend(Backend.CUDA), clips);
        Map<String, Set<String>> decoders = new TreeMap<>();
        actual.forEach((name, results) -> decoders.put(
                name,
                results.stream()
                        .map(result -> result.event().decoder())
                        .filter(Objects::nonNull)
                        .collect(Collectors.toSet())));
        System.out.println(decoders);
        assertThat(clips.stream()
                        .filter(name -> !contents(actual.get(name)).equals(contents(expected.get(name))))
                        .map(name -> name + " "
                                + actual.get(name).stream()
                                        .flatMap(result -> result.event().findings().stream())
                                        .findFirst()))
                .as("streams that differ")
                .isEmpty();
        return decoders;
    }

    private static List<Object> contents(List<FrameResult> results) {
        return results.stream()
                .<Object>map(result -> List.of(result.event().status(), result.tensors()))
                .toList();
    }

    @Test
    void everyClipGivesTheCpusTensorsAndThoseOf420AreDecodedOnTheGpu() throws IOException {
        NativeUsage before = NativeUsage.now();

        assertThat(assertEqualsCpu(SETTINGS, TestClip.names()))
                .allSatisfy((name, decoders) -> assertThat(decoders)
                        .as(name)
                        .containsExactly(TestClip.FOR_NVDEC.contains(name) ? "nvdec" : "software"));
        assertThat(NativeUsage.now()).isEqualTo(before);
    }

    @Test
    void streamsPastTheGpusCapAreDecodedInSoftware() throws IOException {
        ConverterSettings one = SETTINGS.withVideo(VideoSettings.DEFAULT.withDecoders(100, 1, 1L << 30));

        assertThat(assertEqualsCpu(one, List.of("b-frames.h264", "open-gop.hevc", "plain.h264")).values().stream()
                        .flatMap(Set::stream))
                .contains("nvdec", "software");
    }

    @ParameterizedTest
    @ValueSource(strings = {"b-frames.h264", "open-gop.hevc"})
    void streamsOfKeyframesThatShareADecoderGetTheCpusTensors(String name) {
        TestClip clip = TestClip.named(name);
        int cameras = 24;
        Map<Backend, Map<String, List<Tensor>>> tensors = new TreeMap<>();
        for (Backend backend : List.of(Backend.CPU, Backend.CUDA)) {
            Map<String, List<Tensor>> made = tensors.computeIfAbsent(backend, unused -> new TreeMap<>());
            ConverterSettings settings = SETTINGS.withBackend(backend)
                    .withRecipes(List.of(Recipe.builder("yolo")
                            .preset(Preset.YOLO)
                            .size(96, 96)
                            .keyframes(true)
                            .build()));
            try (Converter converter = Converter.open(
                    settings,
                    Slot.named("video"),
                    result -> made.computeIfAbsent(result.event().streamId(), id -> new ArrayList<>())
                            .addAll(result.tensors()))) {
                // Each camera is at another place in the clip.
                for (int record = 0; record < 2 * clip.size() * cameras; record++) {
                    int camera = record % cameras;
                    converter.submit(FrameInput.of(clip.frame("cam-" + camera, camera + record / cameras)
                            .build()));
                }
                converter.drain();
                assertThat(converter.decoders().fallbacks()).isZero();
                assertThat(converter.decoders().openDecoders(VideoDecoderKind.NVDEC))
                        .isLessThan(cameras / 2);
            }
        }
        assertThat(tensors.get(Backend.CUDA).values()).hasSize(cameras).allMatch(made -> made.size() >= 2);
        assertThat(tensors.get(Backend.CUDA).equals(tensors.get(Backend.CPU))).isTrue();
    }

    @Test
    void closingWithPicturesInFlightLeavesTheGpuUsable() throws IOException {
        TestClip clip = TestClip.named("b-frames.h264");
        for (int round = 0; round < 3; round++) {
            try (Converter converter =
                    Converter.open(SETTINGS.withBackend(Backend.CUDA), Slot.named("video"), result -> {})) {
                for (int record = 0; record < 400; record++) {
                    converter.submit(FrameInput.of(
                            clip.frame("cam-" + record % 4, record / 4).build()));
                }
            }
        }
        assertEqualsCpu(SETTINGS, List.of("plain.hevc"));
    }
}
