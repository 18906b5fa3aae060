package io.tensorfeed.job.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.recipe.Sizing;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds {@code huggingface} recipes to tensors from transformers itself, which tools/make_golden_hf.py recorded. */
class HuggingFaceGoldenTest {
    static Stream<Named<JsonNode>> cases() throws IOException {
        try (InputStream file = HuggingFaceGoldenTest.class.getResourceAsStream("huggingface.jsonl")) {
            List<JsonNode> lines = new ObjectMapper()
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(file)
                    .readAll();
            // The first line has the libraries' versions.
            return lines.stream().skip(1).map(line -> Named.of(line.get("file").toString(), line));
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void theRecipeGivesWhatTheProcessorGave(JsonNode golden, @TempDir Path model) throws Exception {
        Files.writeString(
                model.resolve("preprocessor_config.json"), golden.get("file").toString());
        JobConfig config = ConfigLoader.parse(Configs.withRecipe("huggingface: ."), model, Map.of());
        Sizing sizing = config.recipes().get(0).sizing();
        List<FrameResult> results = new ArrayList<>();
        try (Converter converter =
                Converter.open(config.converterSettings(Backend.CPU), Slot.named("golden"), results::add)) {
            for (Map.Entry<String, JsonNode> expected : golden.get("tensors").properties()) {
                converter.submit(FrameInput.of(noise(expected.getKey())));
                converter.drain();
                Tensor tensor = results.remove(0).tensors().get(0);
                byte[] digest = MessageDigest.getInstance("SHA-256")
                        .digest(tensor.data().toArray());

                assertThat(tensor.shape() + " " + HexFormat.of().formatHex(digest, 0, 8))
                        .as("%s at %s", golden.get("file"), expected.getKey())
                        .isEqualTo(expected.getValue().asText());
                if (sizing.isFixed()) {
                    assertThat(tensor.shape()).containsExactly(3, sizing.largestHeight(), sizing.largestWidth());
                }
            }
        }
    }

    /** The same bytes as the script makes, for a size such as {@code 640x360}. */
    private static Frame noise(String size) {
        int width = Integer.parseInt(size.substring(0, size.indexOf('x')));
        int height = Integer.parseInt(size.substring(size.indexOf('x') + 1));
        byte[] bytes = new byte[width * height * 3];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (((long) i * i * 0x9E3779B97F4A7C15L) >>> 56);
        }
        return Frame.builder(size, 0, "rgb24", width, height).data(bytes).build();
    }
}
