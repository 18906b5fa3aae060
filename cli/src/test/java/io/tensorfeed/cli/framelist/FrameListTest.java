package io.tensorfeed.cli.framelist;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.settings.Limits;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrameListTest {
    private static final byte[] DATA = {1, 2};
    private static final String LINE =
            "{'streamId': 'é', 'sequence': 7, 'format': 'gray8', 'width': 2, 'height': 1, 'file': 'raw/a.bin'}";
    private static final FrameInput FRAME =
            FrameInput.of(Frame.builder("é", 7, "gray8", 2, 1).data(DATA).build());
    private static final String FULL = LINE.replace(
            "}",
            ", 'generation': 9007199254740993, 'captureTimeMicros': 3,"
                    + " 'planes': [{'offset': 4, 'pitch': -5, 'pixelStride': 2, 'extent': 6}], 'batchIndex': 1, 'batchSize': 2,"
                    + " 'batchStride': 8, 'colorMatrix': 'bt709', 'colorRange': 'full', 'rotation': 90, 'mirror': 'Yes',"
                    + " 'crop': {'x': 1, 'y': 2, 'width': 3, 'height': 4}, 'crc32c': '0xFFFFFFFF',"
                    + " 'regions': [{'x': 5, 'y': 6, 'width': 7, 'height': 8, 'id': 12}], 'attributes': {'gain': 1.50}}");

    @TempDir
    Path directory;

    @BeforeEach
    void writeData() throws IOException {
        Files.write(Files.createDirectory(directory.resolve("raw")).resolve("a.bin"), DATA);
    }

    @Test
    void everyFieldOfTheSchemaReachesTheFrame() throws IOException {
        assertThat(FrameCodec.schema().getFields())
                .extracting(field -> field.name().equals("data") ? "file" : field.name())
                .containsExactlyInAnyOrderElementsOf(Stream.of(FrameLine.class.getDeclaredFields())
                        .map(Field::getName)
                        .toList());
        assertThat(read(FULL))
                .containsExactly(FrameInput.of(Frame.builder("é", 7, "gray8", 2, 1)
                        .generation(9007199254740993L)
                        .captureTimeMicros(3L)
                        .planes(new Plane(4, -5, 2, 6L))
                        .batch(1, 2, 8)
                        .colorMatrix("bt709")
                        .colorRange("full")
                        .rotation(90)
                        .mirror(true)
                        .crop(new Rect(1, 2, 3, 4))
                        .crc32c(0xFFFFFFFFL)
                        .regions(List.of(new Region(5, 6, 7, 8, "12")))
                        .attributes(Map.of("gain", "1.50"))
                        .data(DATA)
                        .build()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        7        | ' 7 '
        7        | 7.0
        7        | 0.7e1
        streamId | StreamID
        }        | , 'planes': null, 'crop': null, 'attributes': null, 'batchSize': null}
        """)
    void aLineWorksAsPeopleTypeIt(String proper, String typed) throws IOException {
        assertThat(read(LINE.replace(proper, typed))).containsExactly(FRAME);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8", "UTF-16LE", "UTF-16BE"})
    void marksBlankLinesAndEveryLineEndWorkAndLinesAreStillCounted(Charset charset) throws IOException {
        List<FrameInput> inputs = read("\uFEFF" + LINE + "\r\n\r\n \t\n" + LINE + "\r" + LINE + "\n?", charset);
        assertThat(inputs).hasSize(4).startsWith(FRAME, FRAME, FRAME);
        assertThat(error(inputs.get(3)).message()).startsWith("line 6: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        streamId       | stream_id                                   | did you mean streamId?
        }              | , 'rotate': 90}                             | did you mean rotation?
        }              | , 'planes': [{'offset': 0, 'ptich': 2}]}    | "planes[0].ptich"; did you mean pitch?
        }              | , 'planes': [{'offset': 0}]}                | planes[0].pitch is missing
        }              | , 'crop': [0, 0, 1, 1]}                     | "crop" has the wrong kind
        }              | , 'attributes': {'a': {}}}                  | "attributes.a" has the wrong kind
        }              | , 'attributes': {'a': null}}                | "attributes.a" has the wrong kind
        }              | , 'planes': [null]}                         | "planes[0]" has the wrong kind
        }              | , 'crc32c': {'long': 1}}                    | "crc32c" has the wrong kind
        }              | , 'data': 'AQI='}                           | name it in file
        }              | , 'width': 2}                               | given twice
        }              | , 'Width': 2}                               | given twice
        }              | }{}                                         | a line of its own
        }              | ,                                           | whole on a line
        {              | [{                                          | one JSON object
        7              | seven                                       | not valid JSON at column
        7              | 7.5                                         | "sequence": "7.5" is not a whole number
        7              | 9223372036854775808                         | does not fit in a 64-bit integer
        2              | 4294967298                                  | does not fit in a 32-bit integer
        'sequence': 7, | ``                                          | sequence is missing
        a.bin          | b.bin                                       | no such file
        /a.bin         | ``                                          | not a regular file
        a.bin          | \\u0000\\n                                  | NUL
        """)
    void aBadLineIsUnreadableAndSpoilsNoOther(String proper, String typed, String cause) throws IOException {
        List<FrameInput> inputs = read(LINE + "\n" + LINE.replace(proper, typed) + "\n" + LINE);
        assertThat(inputs).hasSize(3).startsWith(FRAME).endsWith(FRAME);
        assertThat(error(inputs.get(1)).code()).isEqualTo("UNREADABLE_RECORD");
        assertThat(error(inputs.get(1)).message())
                .startsWith("line 2: ")
                .contains(cause)
                .hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({"UTF-16LE, e", "UTF-16BE, e", "UTF-16LE, é", "ISO-8859-1, é"})
    void anEncodingThatNoMarkNamesIsRefused(Charset charset, String letter) throws IOException {
        assertThat(read(LINE.replace("é", letter), charset))
                .singleElement()
                .satisfies(input -> assertThat(error(input).message()).contains("byte order mark", "save it as UTF-8"));
    }

    @Test
    void aFileOrALinePastItsLimitIsTooLarge() throws IOException {
        try (RandomAccessFile sparse =
                new RandomAccessFile(directory.resolve("raw/big").toFile(), "rw")) {
            sparse.setLength(5L << 30);
        }
        List<FrameInput> inputs =
                read(LINE.replace("a.bin", "big") + "\n" + "x".repeat(FrameList.MAX_LINE_CHARS + 9) + "\n" + LINE);
        assertThat(error(inputs.get(0)))
                .extracting(Finding::code, Finding::expected, Finding::actual)
                .containsExactly("TOO_LARGE", 128L << 20, 5L << 30);
        assertThat(error(inputs.get(1)).code()).isEqualTo("TOO_LARGE");
        assertThat(inputs).hasSize(3).endsWith(FRAME);
    }

    @Test
    void aLineWithMillionsOfValuesIsTooLargeAndTheMostRegionsAreNot() throws IOException {
        String region = "{'x': 0, 'y': 0, 'width': 1, 'height': 1, 'id': 'a'},";
        String most =
                "{'regions': [" + region.repeat(Limits.MOST_REGIONS).replaceFirst(",$", "], ") + LINE.substring(1);
        List<FrameInput> inputs = read("{'regions': [" + "{},".repeat(2_500_000) + "{}]}\n" + most);

        assertThat(error(inputs.get(0)).code()).isEqualTo("TOO_LARGE");
        assertThat(((FrameInput.Parsed) inputs.get(1)).frame().regions()).hasSize(Limits.MOST_REGIONS);
    }

    @Test
    void everyDamagedLineGivesExactlyOneInput() throws IOException {
        Random random = new Random(1);
        String symbols = "{}[]:,'\\ -.e09\0";
        List<String> lines = new ArrayList<>(List.of("{'a': " + "[".repeat(100_000)));
        while (lines.size() < 3000) {
            StringBuilder line = new StringBuilder(FULL);
            line.setCharAt(random.nextInt(line.length()), symbols.charAt(random.nextInt(symbols.length())));
            lines.add(line.substring(0, random.nextBoolean() ? line.length() : 2 + random.nextInt(line.length() - 2)));
        }
        assertThat(read(String.join("\n", lines))).hasSameSizeAs(lines);
    }

    private static Finding error(FrameInput input) {
        return ((FrameInput.Refused) input).error();
    }

    private List<FrameInput> read(String text) throws IOException {
        return read(text, StandardCharsets.UTF_8);
    }

    private List<FrameInput> read(String text, Charset charset) throws IOException {
        Path file = Files.write(
                directory.resolve("frames.jsonl"), text.replace('\'', '"').getBytes(charset));
        List<FrameInput> inputs = new ArrayList<>();
        try (FrameList list = FrameList.open(file, Limits.DEFAULT)) {
            for (FrameInput input = list.next(); input != null; input = list.next()) {
                inputs.add(input);
            }
        }
        return inputs;
    }
}
