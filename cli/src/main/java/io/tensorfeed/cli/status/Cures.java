package io.tensorfeed.cli.status;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** What to do about each finding. The build packs the manual's page of findings, and this reads its tables. */
public final class Cures {
    private static final Pattern TABLE = Pattern.compile("\\| Cure \\|\\R((?:\\|.*\\R)+)");
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([A-Z_0-9]+)` \\|.*\\| (.+) \\|\\r?$");
    private static final Pattern LINK = Pattern.compile("\\[([^]]+)]\\(([^)#]*)[^)]*\\)");

    private Cures() {}

    /** Each is a sentence, in which backticks mark code. */
    public static Map<String, String> byCode() throws IOException {
        return parse(IOUtils.resourceToString("/io/tensorfeed/cli/status/findings.md", StandardCharsets.UTF_8));
    }

    static Map<String, String> parse(String page) {
        Map<String, String> cures = new LinkedHashMap<>();
        TABLE.matcher(page)
                .results()
                .flatMap(table -> ROW.matcher(table.group(1)).results())
                .forEach(row -> cures.put(row.group(1), sentence(row.group(2))));
        return cures;
    }

    private static String sentence(String cell) {
        return LINK.matcher(cell).replaceAll(link -> link.group(2).isEmpty() ? "$1 (docs/findings.md)" : "$1 (docs/$2)")
                + ".";
    }
}
