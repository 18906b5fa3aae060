package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.ClassPath;
import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.cli.cluster.Site;
import java.io.StringReader;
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
}
