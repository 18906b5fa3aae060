package io.tensorfeed.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tensorfeed.recipe.Align;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the CPU backend to values from the training libraries themselves, which tools/make_golden.py recorded. */
class GoldenTest {
    static Stream<Named<JsonNode>> cases() throws IOException {
        try (InputStream file = GoldenTest.class.getResourceAsStream("golden.jsonl")) {
            List<JsonNode> lines = new ObjectMapper()
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(file)
                    .readAll();
            // The first line has the libraries' versions.
            return lines.stream().skip(1).map(line -> Named.of(line.get("frame") + " " + line.get("recipe"), line));
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theCpuBackendGivesWhatTheLibraryGave(JsonNode golden) throws Exception {
        Tensor tensor = convert(golden);
        byte[] data = tensor.data().toArray();

        assertThat(tensor.shape())
                .isEqualTo(golden.get("shape")
                        .valueStream()
                        .map(JsonNode::intValue)
                        .toList());
        if (golden.has("sha256")) {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(data);
            assertThat(HexFormat.of().formatHex(digest, 0, 8))
                    .as("%s", golden)
                    .isEqualTo(golden.get("sha256").asText());
        } else {
            byte[] expected = HexFormat.of().parseHex(golden.get("withinOneOf").asText());
            assertThat(data).hasSameSizeAs(expected);
            for (int i = 0; i < data.length; i++) {
                assertThat(data[i] & 255)
                        .as("byte %d of %s", i, golden.get("frame"))
                        .isCloseTo(expected[i] & 255, within(1));
            }
        }
    }

    private static Tensor convert(JsonNode golden) {
        JsonNode spec = golden.get("frame");
        Frame frame = Frame.builder(
                        "golden",
                        0,
                        spec.get("format").asText(),
                        spec.get("width").asInt(),
                        spec.get("height").asInt())
                .rotation(spec.path("rotation").asInt())
                .mirror(spec.path("mirror").asBoolean())
                .data(noise(spec.get("seed").asLong(), spec.get("bytes").asInt()))
                .build();
        ConverterSettings settings =
                ConverterSettings.of(recipe(golden.get("recipe"))).withBackend(Backend.CPU);
        List<FrameResult> results = new ArrayList<>();
        try (Converter converter = Converter.open(settings, Slot.named("golden"), results::add)) {
            converter.submit(FrameInput.of(frame));
            converter.drain();
        }
        assertThat(results.get(0).tensors()).as("%s", results.get(0).event()).hasSize(1);
        return results.get(0).tensors().get(0);
    }

    private static Recipe recipe(JsonNode keys) {
        Recipe.Builder recipe = Recipe.builder("golden");
        for (Map.Entry<String, JsonNode> key : keys.properties()) {
            JsonNode value = key.getValue();
            String constant = value.asText().toUpperCase(Locale.ROOT).replace('-', '_');
            switch (key.getKey()) {
                case "preset" -> recipe.preset(Preset.valueOf(constant));
                case "fit" -> recipe.fit(Fit.valueOf(constant));
                case "width" -> recipe.width(value.asInt());
                case "height" -> recipe.height(value.asInt());
                case "align" -> recipe.align(Align.valueOf(constant));
                case "stride" -> recipe.stride(value.asInt());
                case "upscale" -> recipe.upscale(value.asBoolean());
                case "interpolation" -> recipe.interpolation(Interpolation.valueOf(constant));
                case "channels" -> recipe.channels(Channels.valueOf(constant));
                case "dtype" -> recipe.dtype(Dtype.valueOf(constant));
                case "layout" -> recipe.layout(TensorLayout.valueOf(constant));
                default -> throw new IllegalArgumentException("no such recipe key: " + key.getKey());
            }
        }
        return recipe.build();
    }

    /** The low bytes of SplitMix64, as in the script. */
    private static byte[] noise(long seed, int count) {
        byte[] bytes = new byte[count];
        for (int i = 0; i < count; i++) {
            long z = (i + 1L) * 0x9E3779B97F4A7C15L + seed;
            z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
            z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
            bytes[i] = (byte) (z ^ (z >>> 31));
        }
        return bytes;
    }
}
