package io.tensorfeed.job.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.recipe.Recipe;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The control topic's records, which later releases must read. */
class RecipeVersionTest {
    private static final String RECORD = """
        {"format":1,"job":"docks","number":2,"previous":1,"recipes":"a: {fit: stretch, width: 8, height: 4}",\
        "hashes":{"a":"0123"},"start":"a: {fit: none}"}""";

    private static RecipeVersion version(String recipes, Map<String, String> hashes) {
        return new RecipeVersion(1, "docks", 1, 0, recipes, hashes, null);
    }

    @Test
    void theFirstFormatIsReadAndWrittenAndUnknownFieldsAreSkipped() throws ConfigException {
        RecipeVersion version = RecipeVersion.decode(
                RECORD.replace("\"job\"", "\"later\":[],\"job\"").getBytes(UTF_8));

        assertThat(new String(version.encode(), UTF_8)).isEqualTo(RECORD);
        assertThat(ConfigLoader.withRecipes(JobConfig.of(), version.recipes()).recipes())
                .containsExactly(Recipe.builder("a").size(8, 4).build());
    }

    @Test
    void aRecordThatCannotBeReadLeavesTheNewestVersionAndAnotherJobsIsPassedOver() {
        RecipeHistory history = new RecipeHistory("docks");
        history.add(0, RECORD.getBytes(UTF_8));
        assertThat(history.add(1, RECORD.replace("docks", "gates").getBytes(UTF_8)))
                .isFalse();
        assertThat(history.unreadable()).isNull();
        for (String bad : List.of(
                "",
                "null",
                "[]",
                "{}",
                "recipes:",
                RECORD.substring(0, 40),
                RECORD.replace("\"previous\":1", "\"previous\":2"))) {
            assertThat(history.add(7, bad.getBytes(UTF_8))).isTrue();
            assertThat(history.unreadable()).as(bad).contains("offset 7", "not written by tensorfeed apply");
        }
        history.add(8, RECORD.replace("\"format\":1", "\"format\":2").getBytes(UTF_8));

        assertThat(history.unreadable()).contains("later release");
        assertThat(history.newest().number()).isEqualTo(2);
        assertThat(history.before(history.newest()))
                .as("version 1 has expired")
                .extracting(RecipeVersion::number, RecipeVersion::recipes)
                .containsExactly(0L, "a: {fit: none}");
    }

    @Test
    void theDifferenceNamesEachKeyAndAModelsNewBytes() {
        assertThat(RecipeDifference.between(
                        version(
                                "{gone: {fps: 1}, a: {fps: 5, model: {batch: 4}}, b: {fps: 1}, c: {fps: 1}}",
                                Map.of("b", "01")),
                        version(
                                "{b: {fps: 1}, a: {model: {batch: 8}}, c: {fps: 1}, new: {mean: [1, 2]}}",
                                Map.of("b", "02"))))
                .containsExactly(
                        "- gone",
                        "~ b",
                        "    hash: 01 -> 02",
                        "~ a",
                        "    model.batch: 4 -> 8",
                        "    fps: 5 -> (unset)",
                        "+ new",
                        "    mean: [1, 2]",
                        "~ the order is now b, a, c, new");
    }

    @ParameterizedTest
    @ValueSource(strings = {"frames", "tensors", "predictions", "frame-events", "stream-status", "own"})
    void theControlTopicHoldsNothingElse(String topic) {
        String yaml = "{topics: {control: " + topic + "}, recipes: {a: {preset: yolo, topic: own}}}";
        assertThatThrownBy(() -> ConfigLoader.parse(yaml, Path.of(""), Map.of()))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("the topic " + topic + " would hold both");
    }

    @Test
    void aVersionThatWasAppliedBeforeTheFirstStartIsSavedForThatStartOnly() throws ConfigException {
        VersionLoader first = loader("a: {preset: yolo}");
        VersionLoader edited = loader("a: {preset: yolo, fps: 1}");
        RecipeVersion applied = version("b: {preset: yolo}", Map.of());
        RecipeVersion saved = RecipeVersion.decode(first.asOurs(applied).encode());

        assertThat(List.of(edited.isMeantForUs(applied), first.isMeantForUs(saved), edited.isMeantForUs(saved)))
                .containsExactly(true, true, false);
    }

    private static VersionLoader loader(String recipes) throws ConfigException {
        return new VersionLoader(ConfigLoader.withRecipes(JobConfig.of(), recipes), null, null);
    }
}
