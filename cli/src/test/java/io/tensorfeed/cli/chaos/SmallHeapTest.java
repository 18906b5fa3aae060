package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.Main;
import io.tensorfeed.cli.cluster.ClassPath;
import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.cli.cluster.Site;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SmallHeapTest {
    @RegisterExtension
    final Site site = new Site();

    @Test
    void randomCutAndBoastingRecordsAreAnsweredInAHeapOf32MiB() throws Exception {
        String seed = System.getProperty("fuzz.seed", "1").strip();
        String records = System.getProperty("fuzz.records", "100000").strip();
        Jvm fuzzer = site.start(
                "fuzzer", ClassPath.entries(), Map.of(), List.of("-Xmx32m", Fuzzer.class.getName(), seed, records));

        assertThat(fuzzer.awaitExit()).as(fuzzer::log).isZero();
        Properties counts = new Properties();
        counts.load(new StringReader(fuzzer.log()));
        assertThat(counts).containsKeys("unreadable", "rejected", "accepted", "Tensor", "FrameEvent");
        assertThat(Long.parseLong(counts.getProperty("mostBytes")))
                .as("the most that one record allocated")
                .isLessThan(1 << 20);
    }

    @Test
    void aSmallFrameWhoseTensorsTheHeapCannotHoldIsRejectedAndTheNextIsConverted() throws Exception {
        // 192 MiB do not fit. 48 MiB do, but not again for the audit.
        Files.writeString(site.directory().resolve("job.yaml"), """
                audit: 1
                recipes:
                  huge: {width: 4096, height: 4096, streams: huge}
                  large: {width: 2048, height: 2048, streams: large}
                  small: {width: 8, height: 8, streams: small}
                """);
        FrameFile.write(site.directory(), List.of("huge", "large", "small"));
        Jvm convert = site.start(
                "convert",
                ClassPath.entries(),
                Map.of(),
                List.of(
                        "-Xmx96m",
                        Main.class.getName(),
                        "convert",
                        FrameFile.NAME,
                        "--config=job.yaml",
                        "--out=out",
                        "--backend=" + TestBackend.NAME));

        assertThat(convert.awaitExit()).as(convert::log).isOne();
        assertThat(Files.readAllLines(site.directory().resolve("out/events.jsonl")))
                .satisfiesExactly(
                        huge -> assertThat(huge).contains("TOO_LARGE", "201326592 bytes of tensors", "more heap"),
                        large -> assertThat(large).contains("TOO_LARGE", "audit", "50331648 bytes of tensors"),
                        small -> assertThat(small).contains("accepted"));
    }
}
