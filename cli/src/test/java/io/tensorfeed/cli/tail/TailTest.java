package io.tensorfeed.cli.tail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tensorfeed.cli.images.TensorPixels;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine;

class TailTest {
    private static final int[] LEVELS = IntStream.range(0, 18).map(i -> i * 15).toArray();
    private static final Recipe.Builder SAME = Recipe.builder("same").fit(Fit.NONE);

    @TempDir
    Path directory;

    private static FrameResult convert(String streamId, String format, int width, Recipe.Builder recipe) {
        byte[] data = new byte[LEVELS.length];
        IntStream.range(0, data.length).forEach(i -> data[i] = (byte) LEVELS[i]);
        Frame frame = Frame.builder(streamId, 7, format, width, 2)
                .captureTimeMicros(3_723_004_000L)
                .data(data)
                .build();
        List<FrameResult> results = new ArrayList<>();
        ConverterSettings settings = ConverterSettings.of(recipe.build()).withBackend(Backend.CPU);
        try (Converter converter = Converter.open(settings, Slot.named("test"), results::add)) {
            converter.submit(FrameInput.of(frame));
            converter.drain();
        }
        return results.get(0);
    }

    private int[] savedLevels(FrameResult result) throws Exception {
        var raster = ImageIO.read(new TensorFiles(directory, true)
                        .save(result.tensors().get(0))
                        .toFile())
                .getRaster();
        return raster.getPixels(0, 0, raster.getWidth(), raster.getHeight(), (int[]) null);
    }

    @ParameterizedTest
    @EnumSource(Dtype.class)
    void aPngShowsTheFramesOwnColoursWhateverTheRecipe(Dtype dtype) throws Exception {
        for (TensorLayout layout : TensorLayout.values()) {
            Recipe.Builder recipe =
                    Recipe.builder("same").fit(Fit.NONE).dtype(dtype).layout(layout);
            assertThat(savedLevels(convert("a", "gray8", 9, recipe.channels(Channels.GRAY))))
                    .isEqualTo(LEVELS);
            recipe.channels(Channels.BGR).mean(0.4, 0.5, 0.6).std(0.2, 0.3, 0.4);
            FrameResult result = convert("a", "rgb24", 3, recipe);
            assertThat(savedLevels(result)).isEqualTo(LEVELS);
            assertThat(new TensorPixels(result.tensors().get(0)).rgb(2, 1)).isEqualTo(0xE1F0FF);
        }
    }

    @Test
    void aStreamIdLeadsOutOfNoFolderAndNoFileIsReplaced() throws Exception {
        Tensor tensor = convert("../../a\n", "rgb24", 3, SAME).tensors().get(0);
        TensorFiles files = new TensorFiles(directory, false);

        assertThat(List.of(files.save(tensor), files.save(tensor)))
                .containsExactly(
                        directory.resolve("_a_-0-000007-0-same.npy"), directory.resolve("_a_-0-000007-0-same.2.npy"));
    }

    @Test
    void anEventIsOneLineWhateverItsStreamIsCalled() throws Exception {
        RecordFormatter lines = new RecordFormatter(false, ZoneOffset.UTC);

        assertThat(lines.of(convert("dock-1", "rgb24", 3, SAME).event()))
                .isEqualTo("01:02:03.004  dock-1 #7  accepted  same float32 3x2x3");
        assertThat(lines.of(convert("a\n\033[2J", "rgb24", 4, SAME).event()))
                .startsWith("01:02:03.004  \"a\\u000a\\u001b[2J\" #7  rejected  PLANE_OUT_OF_BOUNDS: ")
                .hasLineCount(1);
    }

    @Test
    void aRejectionNamesItsRecordAsQuarantineTakesIt() throws Exception {
        FrameEvent unreadable = new FrameEvent(
                "frame",
                null,
                null,
                null,
                null,
                Map.of(),
                new Source("frames", 3, 1234),
                "rejected",
                List.of(),
                List.of(),
                null,
                null,
                null,
                Map.of());

        assertThat(new RecordFormatter(false, ZoneOffset.UTC).of(unreadable))
                .isEqualTo("--:--:--.---  ?  rejected  at frames:3:1234");
    }

    @Test
    void newsOfNoStreamIsTheJobs() throws Exception {
        List<Finding> news = List.of(Finding.of(FindingCode.RECIPES_APPLIED, "version 2"));
        FrameEvent event = new FrameEvent(
                "stream",
                null,
                null,
                null,
                0L,
                Map.of(),
                null,
                "accepted",
                news,
                List.of(),
                null,
                null,
                null,
                Map.of());

        assertThat(new RecordFormatter(false, ZoneOffset.UTC).of(event))
                .isEqualTo("00:00:00.000  job  RECIPES_APPLIED: version 2");
    }

    @Test
    void jsonHasTheFieldsOfTheSchemas() throws Exception {
        RecordFormatter lines = new RecordFormatter(true, ZoneOffset.UTC);
        FrameResult result = convert("tor-ü", "rgb24", 3, SAME);

        JsonNode event = new ObjectMapper().readTree(lines.of(result.event()));
        JsonNode tensor = new ObjectMapper().readTree(lines.of(result.tensors().get(0), Path.of("a.npy")));

        assertThat(event.fieldNames()).toIterable().containsExactlyElementsOf(fields("FrameEvent"));
        assertThat(event.get("streamId").asText()).isEqualTo("tor-ü");
        assertThat(tensor.fieldNames())
                .toIterable()
                .containsExactlyElementsOf(fields("Tensor").stream()
                        .map(name -> name.replace("data", "file"))
                        .toList());
    }

    private static List<String> fields(String record) throws Exception {
        try (var text = Tensor.class.getResourceAsStream(record + ".avsc")) {
            return new Schema.Parser()
                    .parse(text).getFields().stream().map(Schema.Field::name).toList();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--stream=dock-? | true | false",
                "--stream=dock-? --stream=g* | true | true",
                "--status=Rejected,dropped | false | true",
                "--code=plane-out-of-bounds | false | true",
                "--findings | false | true",
                "--recipe=same | true | false",
                "--recipe=same --stream=gate | false | false"
            })
    void anEventMustPassEveryFilter(String args, boolean goodPasses, boolean badPasses) throws Exception {
        RecordFilters filters = CommandLine.populateCommand(new RecordFilters(), args.split(" "));
        filters.check(false);
        FrameResult good = convert("dock-1", "rgb24", 3, SAME);
        FrameEvent bad = convert("gate", "rgb24", 4, SAME).event();

        assertThat(filters.pass(good.event())).isEqualTo(goodPasses);
        assertThat(filters.pass(bad)).isEqualTo(badPasses);
    }

    @Test
    void aMisspeltCodeIsRefusedInsteadOfMatchingNothing() {
        assertThatThrownBy(() -> CommandLine.populateCommand(new RecordFilters(), "--code=FROZN")
                        .check(false))
                .hasMessageContaining("did you mean FROZEN?");
    }
}
