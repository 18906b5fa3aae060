package io.tensorfeed.job.config;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.AgeClock;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.OffsetRange;
import io.tensorfeed.settings.WarningAction;
import io.tensorfeed.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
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
        Setting audit = enabled(job, "audit");
        Setting quarantine = enabled(job, "quarantine");
        try {
            checks = checks.withAudit(audit == null ? 0 : audit.integer())
                    .withSilence(time(job, "silence"))
                    .withMaxAge(
                            time(job, "maxAge"),
                            job.get("maxAgeClock", clock -> clock.choice(AgeClock.class), AgeClock.BROKER));
        } catch (InvalidSettingException invalid) {
            throw job.error(invalid);
        }
        if (checks.silence() != null && checks.action(FindingCode.STREAM_SILENT) == WarningAction.OFF) {
            // Nothing then needs to ask the brokers how far the job is behind.
            checks = checks.withSilence(null);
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

    /** The key's value, unless it is absent or says that there is none. */
    private static @Nullable Setting enabled(Section job, String key) throws ConfigException {
        Setting setting = job.find(key);
        if (setting == null || setting.isNone()) {
            return null;
        }
        return !setting.isList() && OFF.contains(Words.fold(setting.text())) ? null : setting;
    }

    private static @Nullable Duration time(Section job, String key) throws ConfigException {
        Setting setting = enabled(job, key);
        return setting == null ? null : setting.duration();
    }

    private static Checks warnings(Setting setting) throws ConfigException {
        Checks checks = Checks.DEFAULT;
        for (var entry : Section.of(setting, ChecksSection::code).entries().entrySet()) {
            WarningAction action = entry.getValue().choice(WarningAction.class, ACTIONS);
            try {
                checks = checks.withWarning(FindingCode.valueOf(entry.getKey()), action);
            } catch (InvalidSettingException invalid) {
                throw entry.getValue().error(String.valueOf(invalid.getMessage()));
            }
        }
        return checks;
    }

    /** Accepts errors' codes too, so that they are refused later for being errors, and not here as typos. */
    private static String code(String typed, Setting entry) throws ConfigException {
        for (FindingCode code : FindingCode.values()) {
            if (Words.fold(code.name()).equals(Words.fold(typed))) {
                return code.name();
            }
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
