package io.tensorfeed.cli.status;

import static io.tensorfeed.cli.terminal.TerminalText.visible;
import static io.tensorfeed.cli.terminal.TerminalText.word;

import io.tensorfeed.cli.status.FleetWatch.Overview;
import io.tensorfeed.schemas.status.StreamStatus.Reason;
import io.tensorfeed.settings.Spelling;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Prints cameras for a person, one a line, and then the cures for what is wrong with them. */
record StreamsTable(Overview fleet, Map<String, String> cures) {
    private static final String HEADING = "STREAM";

    void print(List<CameraRow> rows, PrintWriter out) {
        int width = rows.stream().mapToInt(row -> word(row.id()).length()).reduce(HEADING.length(), Math::max);
        String format = "%-" + width + "s  %-7s  %7s  %6s  %s";
        out.println(format.formatted(HEADING, "STATE", "FOR", "RATE", "LAST REASON"));
        for (CameraRow row : rows) {
            String rate = row.rate() == null ? "-" : String.format(Locale.ROOT, "%.1f", row.rate());
            out.println(format.formatted(
                            word(row.id()), Spelling.of(row.state()), age(row.sinceMillis()), rate, reason(row))
                    .stripTrailing());
        }
        out.println();
        out.println(fleet.cameras().size() + " camera(s): " + counts());
        rows.stream()
                .flatMap(row -> row.problems().stream().limit(1))
                .map(Reason::code)
                .distinct()
                .filter(cures::containsKey)
                .forEach(code -> out.println("Cure for " + code + ": " + cures.get(code)));
    }

    private String counts() {
        return fleet.cameras().stream()
                .collect(Collectors.groupingBy(CameraRow::state, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> count.getValue() + " " + Spelling.of(count.getKey()))
                .collect(Collectors.joining(", "));
    }

    private String reason(CameraRow row) {
        Reason reason = row.lastReason();
        if (reason == null) {
            return "";
        }
        return row.problems().isEmpty()
                ? "(" + word(reason.code()) + ", " + age(reason.sinceMillis()) + " ago)"
                : word(reason.code()) + ": " + visible(reason.message());
    }

    private String age(long sinceMillis) {
        Duration age = Duration.ofMillis(Math.max(0, fleet.nowMillis() - sinceMillis));
        if (age.toDays() > 0) {
            return age.toDays() + "d " + age.toHoursPart() + "h";
        } else if (age.toHours() > 0) {
            return age.toHours() + "h " + age.toMinutesPart() + "m";
        }
        return (age.toMinutes() > 0 ? age.toMinutes() + "m " : "") + age.toSecondsPart() + "s";
    }
}
