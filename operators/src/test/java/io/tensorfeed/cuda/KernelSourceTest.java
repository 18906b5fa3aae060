package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Packing;
import io.tensorfeed.plan.Arithmetic;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the kernels' source, the committed PTX and the Java enums together. */
class KernelSourceTest {
    private static final Path SOURCES = Path.of("src/main/cuda");

    @Test
    void thePtxWasBuiltFromTheseSources() throws Exception {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        try (Stream<Path> files = Files.list(SOURCES)) {
            for (Path file : files.filter(each -> each.toString().matches(".*\\.cuh?"))
                    .sorted()
                    .toList()) {
                digest.update(Files.readAllBytes(file));
            }
        }
        try (InputStream ptx = getClass().getResourceAsStream("jcuda/kernels.ptx")) {
            assertThat(new String(ptx.readAllBytes(), StandardCharsets.US_ASCII)
                            .lines()
                            .findFirst()
                            .orElseThrow())
                    .as("the PTX is older than its source: run tools/build-ptx")
                    .endsWith(HexFormat.of().formatHex(digest.digest()));
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Family.class, Packing.class, Arithmetic.class, Channels.class, Dtype.class})
    void anEnumHasTheSameOrderInTheKernels(Class<?> type) throws IOException {
        Matcher declared = Pattern.compile("enum " + type.getSimpleName() + " \\{ (.*) }")
                .matcher(Files.readString(SOURCES.resolve("tables.cuh")));
        assertThat(declared.find()).isTrue();
        assertThat(Arrays.toString(type.getEnumConstants()))
                .isEqualTo("[" + declared.group(1).replace("FAMILY_", "") + "]");
    }
}
