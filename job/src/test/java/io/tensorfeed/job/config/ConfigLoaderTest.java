package io.tensorfeed.job.config;

import static io.tensorfeed.job.config.Configs.RECIPES;
import static io.tensorfeed.job.config.Configs.parse;
import static io.tensorfeed.job.config.Configs.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.OnLoss;
import io.tensorfeed.settings.VideoSettings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigLoaderTest {
    private static final String FULL = """
            name: dock-cameras
            backend: CUDA
            parallelism: "4"
            start: Earliest
            delivery: exactly_once
            checkpointInterval: 1.5 min
            topics:
              frames: [north, south, north]
              tensors: out
              events: news
            limits: {maxSide: 4096, maxDataBytes: 64MiB, maxRegions: 8, maxStreamIdBytes: 100,
                     maxAttributeBytes: 2 kB, maxTensorBytes: 0.5g}
            gpu: {chunkBytes: 512KiB, depth: 2, jpegBatch: 4, maxMemoryBytes: 300MB}
            kafka:
              bootstrap: 'broker:9092'
            recipes:
              détecteur: &d {preset: yolo}
              embedder: {<<: *d, topic: crops}
            """;

    @TempDir
    Path directory;

    @Test
    void onlyRecipesAreRequired() throws ConfigException {
        JobConfig config = parse(RECIPES + "limits:\ngpu:\nkafka:\ntopics:\n");
        assertThat(config)
                .isEqualTo(parse(RECIPES))
                .isEqualTo(new JobConfig(
                        "tensorfeed",
                        config.recipes(),
                        Map.of(),
                        null,
                        Limits.DEFAULT,
                        GpuSettings.DEFAULT,
                        Checks.DEFAULT,
                        KafkaSettings.NONE,
                        new Topics(List.of("frames"), "tensors", "frame-events"),
                        Start.COMMITTED,
                        Delivery.AT_LEAST_ONCE,
                        Duration.ofSeconds(10),
                        null,
                        null,
                        new SegmentSettings(true, Duration.ofMinutes(1), 256 << 20),
                        VideoSettings.DEFAULT));
        assertThat(config.converterSettings(Backend.CPU).backend()).isEqualTo(Backend.CPU);
    }

    @Test
    void everySectionIsRead() throws ConfigException {
        JobConfig config = parse(FULL);
        assertThat(config)
                .isEqualTo(new JobConfig(
                        "dock-cameras",
                        config.recipes(),
                        Map.of("embedder", "crops"),
                        Backend.CUDA,
                        new Limits(4096, 64 << 20, 8, 100, 2000, 512 << 20),
                        new GpuSettings(512 << 10, 2, 4, 300_000_000),
                        Checks.DEFAULT,
                        new KafkaSettings("broker:9092", Map.of(), Map.of(), Map.of()),
                        new Topics(List.of("north", "south"), "out", "news"),
                        Start.EARLIEST,
                        Delivery.EXACTLY_ONCE,
                        Duration.ofSeconds(90),
                        4,
                        null,
                        SegmentSettings.DEFAULT,
                        VideoSettings.DEFAULT));
        assertThat(config.recipes())
                .extracting(recipe -> config.topicOf(recipe.name()))
                .containsExactly("out", "crops");
        assertThat(config.converterSettings(Backend.CPU).backend()).isEqualTo(Backend.CUDA);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true"})
    void aFileSavedOnWindowsIsTheSameFile(Charset charset, boolean marked) throws Exception {
        Path file = write((marked ? "\uFEFF" : "") + FULL.replace("\n", "\r\n"), charset);
        assertThat(ConfigLoader.load(file, Map.of())).isEqualTo(parse(FULL));
    }

    @ParameterizedTest
    @CsvSource({"UTF-16LE, e", "UTF-16BE, e", "UTF-16LE, é", "ISO-8859-1, é"})
    void anEncodingThatNoMarkNamesIsRefused(Charset charset, String letter) throws Exception {
        Path file = write(FULL.replace("é", letter), charset);
        assertThatThrownBy(() -> ConfigLoader.load(file, Map.of()))
                .hasMessageContainingAll(file.toString(), "byte order mark", "save it as UTF-8");
    }

    @ParameterizedTest
    @CsvSource({"'recipes:\n~~a: {preset: yolo}'", "'recipes:\n  a: {preset: yolo, streams: dock-1~}'"})
    void noBreakSpacesFromAPageAreNamed(String pasted) {
        assertThat(refusal(pasted.replace('~', '\u00A0'))).contains(":2:", "no-break space");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        topic: {}                        | did you mean topics?
        limts: &a {}                     | did you mean limits?
        defaults: &unused {dtype: fp16}  | unknown key "defaults"
        dtype: fp16                      | indent it under a recipe
        recipes: {}                      | duplicate key
        name: dock cameras               | cannot name a deployment
        backend: cdua                    | did you mean cuda?
        delivery: exactly-one            | did you mean exactly-once?
        parallelism: 0                   | from 1 to 32768
        checkpointInterval: 10           | with a unit
        checkpointInterval: 1ms          | from 10ms to 24h
        limits: {maxDataBytes: 4GiB}     | under 2GiB
        limits: {maxDataBytes: 4 apples} | not a size
        limits: {maxsize: 1}             | did you mean maxSide?
        gpu: {depth: 0}                  | from 1 to 64
        gpu: true                        | expected keys with values
        topics: {frames: []}             | at least one topic
        topics: {frames: ..}             | not a legal topic name
        topics: {frames: [a, tensors]}   | tensors is both an input and an output
        topics: {events: frames}         | frames is both an input and an output
        topics: {events: tensors}        | both tensors and events
        name: !text a                    | tags are not supported
        x-a: &a [*a]                     | refers to itself
        --- {name: a}                    | second YAML document
        """)
    void aFaultGetsItsLineAndItsCause(String line, String cause) {
        assertThat(refusal(RECIPES + line + "\n"))
                .startsWith("configuration:2: ")
                .contains(cause);
    }

    @Test
    void aFileWithoutAProperRecipeSaysSo() {
        assertThat(refusal("# nothing\n")).contains("empty");
        assertThat(refusal("name: a")).contains("recipes is missing");
        assertThat(refusal("recipes:")).contains("at least one recipe");
        assertThat(refusal("recipes:\n  preset: yolo")).contains(":2:", "under a recipe's name");
        assertThat(refusal("recipes:\n\ta: {}")).contains(":2:", "not tabs");
        assertThat(refusal("recipes: {\"a\\nb\": {}}"))
                .contains("control character")
                .hasLineCount(1);
    }

    @Test
    void inputThatWouldExhaustMemoryOrTheStackIsRefused() throws IOException {
        StringBuilder bomb = new StringBuilder(RECIPES + "x-0: &a0 [z, z]\n");
        for (int level = 1; level < 20; level++) {
            bomb.append("x-%d: &a%d [%s]\n".formatted(level, level, ("*a" + (level - 1) + ", ").repeat(9)));
        }
        assertThat(refusal(bomb.toString())).contains("aliases expand");
        assertThat(refusal("[".repeat(500_000))).contains("nested more than 32 deep");
        Path huge = write(RECIPES + "#".repeat(1 << 20), StandardCharsets.UTF_8);
        assertThatThrownBy(() -> ConfigLoader.load(huge, Map.of())).hasMessageContaining("too large");
    }

    @Test
    void hundredsOfRecipesMayShareAnAnchor() throws ConfigException {
        StringBuilder yaml = new StringBuilder("x-base: &base {preset: yolo}\nrecipes:\n");
        for (int i = 0; i < 500; i++) {
            yaml.append("  r").append(i).append(": {<<: *base}\n");
        }
        assertThat(parse(yaml.toString()).recipes()).hasSize(500);
    }

    @Test
    void aMissingFileIsNamed() {
        assertThatThrownBy(() -> ConfigLoader.load(directory.resolve("absent.yaml"), Map.of()))
                .hasMessageEndingWith("absent.yaml: no such file or directory");
    }

    @Test
    void aDamagedFileLoadsOrGetsAOneLineMessage() {
        Random random = new Random(1);
        String symbols = "{}[]:,&*!|>'\"%@`#-?\\<$ \t\n\r\0\u0085\uD83D09.e";
        for (int round = 0; round < 3000; round++) {
            StringBuilder yaml = new StringBuilder(FULL);
            for (int edit = random.nextInt(3); edit >= 0; edit--) {
                yaml.setCharAt(random.nextInt(yaml.length()), symbols.charAt(random.nextInt(symbols.length())));
            }
            try {
                assertThat(parse(yaml.toString()).recipes()).isNotEmpty();
            } catch (ConfigException e) {
                assertThat(e.getMessage()).as("%s", yaml).matches("configuration:\\d+: \\P{Cc}+");
            }
        }
    }

    private Path write(String text, Charset charset) throws IOException {
        return Files.write(directory.resolve("tensorfeed.yaml"), text.getBytes(charset));
    }

    @ParameterizedTest
    @CsvSource({"name: *-cam", "name: \"open", "name: \"C:\\data\"", "gpu: {depth: 1"})
    void aSyntaxErrorNamesItsLine(String line) {
        assertThat(refusal(RECIPES + line + "\n")).contains("not valid YAML").containsPattern(":2: |on line 2;");
    }

    @Test
    void aGlobThatWouldSilentlyMatchNothingIsRefused() {
        assertThat(refusal("recipes:\n  a:\n    preset: yolo\n    streams: “dock-*”"))
                .contains(":4:", "straight quotes");
        assertThat(refusal("recipes:\n  a:\n    preset: yolo\n    streams: ${CAMS}"))
                .contains(":4:", "only under kafka");
    }

    @Test
    void theVideoSectionReachesTheConverter() throws ConfigException {
        JobConfig config = ConfigLoader.parse(
                "recipes: {a: {preset: yolo}}\nvideo: {onLoss: conceal, maxDecoders: 9, maxGpuDecoders: 8, maxDecoderBytes: 40GiB, idleTimeout: 2s, maxReplayRecords: 7, maxReplayBytes: 1MiB}",
                Path.of("."),
                Map.of());

        assertThat(config.converterSettings(Backend.CPU).video())
                .isEqualTo(new VideoSettings(OnLoss.CONCEAL, 9, 8, 40L << 30, Duration.ofSeconds(2), 7, 1 << 20));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {predictions: tensors} | ''               | both predictions and tensors
        {frames: predictions}  | ''               | predictions is both an input and an output
        {events: predictions}  | ''               | both predictions and events
        {events: told}         | , topic: tensors | both predictions and tensors
        """)
    void predictionsShareATopicWithNothingElse(String topics, String own, String cause) {
        assertThat(refusal("recipes:\n  a: {preset: yolo}\n  b: {preset: yolo, model: b.onnx" + own + "}\ntopics: "
                        + topics))
                .startsWith("configuration:3: ")
                .contains(cause);
    }
}
