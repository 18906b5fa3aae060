package io.tensorfeed.cuda.jcuda;

import io.tensorfeed.cuda.driver.DriverException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Flink names GPUs by {@code nvidia-smi}'s indexes, which need not be CUDA's ordinals. The PCI address joins them. */
final class SmiIndexes {
    private SmiIndexes() {}

    /** Lines of "index, address". */
    static String query() {
        try {
            Process smi = new ProcessBuilder("nvidia-smi", "--query-gpu=index,pci.bus_id", "--format=csv,noheader")
                    .redirectErrorStream(true)
                    .start();
            if (!smi.waitFor(60, TimeUnit.SECONDS)) {
                smi.destroyForcibly();
                throw new DriverException("nvidia-smi did not answer in 60 s");
            }
            try (InputStream output = smi.getInputStream()) {
                return new String(output.readAllBytes(), StandardCharsets.UTF_8);
            }
        } catch (IOException e) {
            throw new DriverException("nvidia-smi is needed to find the GPUs that Flink assigned: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while asking nvidia-smi", e);
        }
    }

    static List<Integer> toOrdinals(List<Integer> indexes, String smiOutput, List<String> busIdsByOrdinal) {
        List<String> known = busIdsByOrdinal.stream().map(SmiIndexes::normalise).toList();
        List<Integer> ordinals = new ArrayList<>();
        for (int index : indexes) {
            String prefix = index + ",";
            ordinals.add(smiOutput
                    .lines()
                    .filter(line -> line.startsWith(prefix))
                    .map(line -> known.indexOf(normalise(line.substring(prefix.length()))))
                    .filter(ordinal -> ordinal >= 0)
                    .findFirst()
                    .orElseThrow(() -> new DriverException("nvidia-smi's GPU " + index + " is not among the "
                            + known.size() + " that CUDA sees; check the discovery script and CUDA_VISIBLE_DEVICES")));
        }
        return ordinals;
    }

    /** The two pad the domain to different widths. */
    private static String normalise(String busId) {
        return busId.trim().toLowerCase(Locale.ROOT).replaceFirst("^0+", "");
    }
}
