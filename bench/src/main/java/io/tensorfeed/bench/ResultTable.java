package io.tensorfeed.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Prints rows as they come, and at the end writes all of them as JSON. */
final class ResultTable {
    private static final String LINE = "  %-36s %3s %8s %-17s %7s %6s %6s %8s %8s %6s %6s";
    private static final Object[] HEADINGS = {
        "", "thr", "frames/s", "(least to most)", "CPU ms", "MB up", "down", "latency", "heap kB", "allocs", "levels"
    };

    private final PrintWriter out;
    private final Map<String, String> machine;
    private final List<Row> rows = new ArrayList<>();

    ResultTable(PrintWriter out, Map<String, String> machine) {
        this.out = out;
        this.machine = machine;
        machine.forEach((name, value) -> out.println(name + ": " + value));
        out.flush();
    }

    void add(String title, List<Row> more) {
        out.println();
        out.println(title);
        out.println(LINE.formatted(HEADINGS));
        more.forEach(row -> out.println(line(row).stripTrailing()));
        out.flush();
        rows.addAll(more);
    }

    boolean anyFailed() {
        return rows.stream().anyMatch(Row::failed);
    }

    void finish(int slots, @Nullable Path json) throws IOException {
        List<Ratios.Ratio> ratios = Ratios.of(rows, slots);
        if (!ratios.isEmpty()) {
            out.println();
        }
        for (Ratios.Ratio ratio : ratios) {
            out.println(String.format(
                    Locale.ROOT,
                    "%s  %6.2fx  %s (%s)",
                    ratio.workload(),
                    ratio.value(),
                    ratio.measure(),
                    ratio.against()));
        }
        if (json != null) {
            ObjectMapper mapper = new ObjectMapper();
            ObjectNode root = mapper.createObjectNode().putPOJO("machine", machine);
            ArrayNode list = root.putArray("rows");
            rows.forEach(row -> write(row, list.addObject()));
            root.putPOJO("ratios", ratios);
            Files.write(json, mapper.writerWithDefaultPrettyPrinter().writeValueAsBytes(root));
        }
    }

    private static String line(Row row) {
        if (row.problem() != null) {
            return String.format(
                    "  %-36s %3s %s: %s",
                    row.contender(), row.threads(), row.failed() ? "FAILED" : "not run", row.problem());
        }
        return String.format(
                        LINE,
                        row.contender(),
                        row.threads(),
                        figure("%.0f", row.rate()),
                        "(" + figure("%.0f", row.leastRate()) + " to " + figure("%.0f", row.mostRate()) + ")",
                        figure("%.2f", row.perFrame(TimedRound::cpuSeconds) * 1e3),
                        figure("%.2f", row.perFrame(TimedRound::bytesUp) / 1e6),
                        figure("%.2f", row.perFrame(TimedRound::bytesDown) / 1e6),
                        figure("%.1f ms", row.latencySeconds() * 1e3),
                        figure("%.0f", row.perFrame(TimedRound::garbageBytes) / 1e3),
                        figure("%.0f", row.total(TimedRound::allocations)),
                        figure("%.2f", row.levelsOff()))
                + (Double.isNaN(row.p99Seconds()) ? "" : figure("  p99 %.1f ms", row.p99Seconds() * 1e3));
    }

    private static String figure(String format, double value) {
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, format, value);
    }

    private static void write(Row row, ObjectNode node) {
        node.put("workload", row.workload().name())
                .put("contender", row.contender())
                .put("threads", row.threads());
        if (row.problem() != null) {
            node.put(row.failed() ? "failed" : "notRun", row.problem());
            return;
        }
        ObjDoubleConsumer<String> put = (name, value) -> {
            if (!Double.isNaN(value)) {
                node.put(name, value);
            }
        };
        put.accept("framesPerSecond", row.rate());
        put.accept("leastFramesPerSecond", row.leastRate());
        put.accept("mostFramesPerSecond", row.mostRate());
        put.accept("cpuSecondsPerFrame", row.perFrame(TimedRound::cpuSeconds));
        put.accept("bytesUpPerFrame", row.perFrame(TimedRound::bytesUp));
        put.accept("bytesDownPerFrame", row.perFrame(TimedRound::bytesDown));
        put.accept("latencySeconds", row.latencySeconds());
        put.accept("p99LatencySeconds", row.p99Seconds());
        put.accept("heapBytesPerFrame", row.perFrame(TimedRound::garbageBytes));
        put.accept("nativeAllocations", row.total(TimedRound::allocations));
        put.accept("levelsOff", row.levelsOff());
    }
}
