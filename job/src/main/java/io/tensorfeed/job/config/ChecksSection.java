package io.tensorfeed.job.config;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.AgeClock;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.OffsetRange;
import io.tensorfeed.settings.StreamChecks;
import io.tensorfeed.settings.WarningAction;
import io.tensorfeed.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The top-level keys that say what is checked beyond a frame's validity. */
final class ChecksSection {
    static final List<String> KEYS = List.of("warnings", "audit", "silence", "maxAge", "maxAgeClock", "quarantine");

    private static final List<String> WARNINGS = Arrays.stream(FindingCode.values())
            .filter(code -> code.severity().equals(Finding.WARNING))
            .map(FindingCode::name)
            .toList();

    /** YAML 1.1 reads {@code off} as a flag, so tools that rewrite a file, such as Helm, turn it into false. */
    private static final Set<String> OFF = Set.of("off", "false", "no");

    private static final Map<String, WarningAction> ACTIONS = Map.of(
            "warning", WarningAction.WARN,
            "error", WarningAction.REJECT,
            "ignore", WarningAction.OFF,
            "none", WarningAction.OFF,
            "false", WarningAction.OFF,
            "no", WarningAction.OFF);

    private static final Pattern RANGE =
            Pattern.compile("([^:\\h]+)\\h*:\\h*(\\d{1,9})\\h*:\\h*(\\d{1,18})(?:\\h*\\p{Pd}\\h*(\\d{1,18}))?");

    private ChecksSection() {}

    static Checks read(Section job) throws ConfigException {
        Checks checks = job.get("warnings", ChecksSection::warnings, Checks.DEFAULT);
        checks = withSilence(checks, job.find("silence"));
        Setting audit = enabled(job.find("audit"));
        Setting quarantine = enabled(job.find("quarantine"));
        try {
            checks = checks.withAudit(audit == null ? 0 : audit.integer())
                    .withMaxAge(
                            time(job.find("maxAge")),
                            job.get("maxAgeClock", clock -> clock.choice(AgeClock.class), AgeClock.BROKER));
        } catch (InvalidSettingException invalid) {
            throw job.error(invalid);
        }

        if (quarantine == null) {
            return checks;
        }
        List<String> inputs =
                job.get("topics", TopicsSection::read, Topics.DEFAULT).frames();
        List<OffsetRange> ranges = new ArrayList<>();
        for (Setting entry : quarantine.parts()) {
            ranges.add(range(entry, inputs));
        }
        return checks.withQuarantine(ranges);
    }

    /** The setting, unless it is absent or says that there is none. */
    private static @Nullable Setting enabled(@Nullable Setting setting) throws ConfigException {
        if (setting == null || setting.isNone()) {
            return null;
        }
        return !setting.isList() && OFF.contains(Words.fold(setting.text())) ? null : setting;
    }

    private static @Nullable Duration time(@Nullable Setting setting) throws ConfigException {
        Setting given = enabled(setting);
        return given == null ? null : given.duration();
    }

    private static Checks withSilence(Checks checks, @Nullable Setting setting) throws ConfigException {
        if (setting == null) {
            return checks;
        }
        if (!setting.isMapping()) {
            return checked(setting, silence -> checks.withSilence(time(silence)));
        }
        List<StreamChecks.Silence> rules = new ArrayList<>();
        for (var entry : byGlob(setting)) {
            rules.add(checked(entry.getValue(), silence -> new StreamChecks.Silence(entry.getKey(), time(silence))));
        }
        return checks.withByStream(new StreamChecks(checks.byStream().warnings(), rules));
    }

    private static Checks warnings(Setting setting) throws ConfigException {
        Checks checks = Checks.DEFAULT;
        List<StreamChecks.Warning> rules = new ArrayList<>();
        for (var warning : Section.of(setting, ChecksSection::code).entries().entrySet()) {
            FindingCode code = FindingCode.valueOf(warning.getKey());
            if (warning.getValue().isMapping()) {
                for (var entry : byGlob(warning.getValue())) {
                    rules.add(checked(
                            entry.getValue(), value -> new StreamChecks.Warning(entry.getKey(), code, action(value))));
                }
            } else {
                Checks before = checks;
                checks = checked(warning.getValue(), value -> before.withWarning(code, action(value)));
            }
        }
        return checks.withByStream(new StreamChecks(rules, List.of()));
    }

    private static WarningAction action(Setting setting) throws ConfigException {
        return setting.choice(WarningAction.class, ACTIONS);
    }

    /** Tools that rewrite a file may sort its keys, so the order of globs cannot matter: the longest comes first. */
    private static List<Map.Entry<String, Setting>> byGlob(Setting setting) throws ConfigException {
        return Section.of(setting, (glob, entry) -> glob).entries().entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Comparator.comparingInt(
                                (String glob) -> -glob.replace("*", "").length())
                        .thenComparing(Comparator.reverseOrder())))
                .toList();
    }

    /** Has a value that the checks refuse reported at its place in the file. */
    private static <T> T checked(Setting setting, Setting.Reader<T> reader) throws ConfigException {
        try {
            return reader.read(setting);
        } catch (InvalidSettingException invalid) {
            throw setting.error(String.valueOf(invalid.getMessage()));
        }
    }

    /** Accepts errors' codes too, so that they are refused later for being errors, and not here as typos. */
    private static String code(String typed, Setting entry) throws ConfigException {
        for (FindingCode code : FindingCode.values()) {
            if (Words.fold(code.name()).equals(Words.fold(typed))) {
                return code.name();
            }
        }
        if (entry.isMapping() && Words.nearest(typed, WARNINGS).isEmpty()) {
            throw entry.error("name the warning first and then the streams, as in FROZEN: {\"screen-*\": off}");
        }
        return Section.known(typed, entry, WARNINGS);
    }

    private static OffsetRange range(Setting entry, List<String> inputs) throws ConfigException {
        String wanted = "write topic:partition:offset in quotes, as in \"frames:3:1234\" or \"frames:3:1234-1240\"";
        if (entry.isMapping() || entry.isList()) {
            throw entry.error(wanted);
        }
        Matcher parts = RANGE.matcher(entry.text());
        if (!parts.matches()) {
            throw entry.error(Text.quote(entry.text()) + " names no records; " + wanted);
        }
        String topic = parts.group(1);
        if (!inputs.contains(topic)) {
            throw entry.error(
                    "the job does not read the topic " + Text.quote(topic) + "; " + Words.advice(topic, inputs));
        }
        long first = Long.parseLong(parts.group(3));
        try {
            return new OffsetRange(
                    topic,
                    Integer.parseInt(parts.group(2)),
                    first,
                    parts.group(4) == null ? first : Long.parseLong(parts.group(4)));
        } catch (InvalidSettingException invalid) {
            throw entry.error(String.valueOf(invalid.getMessage()));
        }
    }
}
