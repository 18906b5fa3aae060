package io.tensorfeed.job.config;

import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringSubstitutor;
import org.apache.commons.text.TextStringBuilder;
import org.jspecify.annotations.Nullable;

/** Fills in <code>${NAME}</code> and <code>${NAME:-default}</code>. What a variable holds is not expanded again. */
final class Variables {
    private static final Pattern REFERENCE = Pattern.compile("([A-Za-z_]\\w{0,255})(?::-(.*))?", Pattern.DOTALL);
    private static final Pattern QUOTE = Pattern.compile("(?<!\\\\)\"");
    private static final int MAX_REFERENCES = 100;
    private static final String SYNTAX =
            "${ must begin ${NAME}, ${NAME:-default} or Kafka's ${provider:path:key}, at most " + MAX_REFERENCES
                    + " times in a value; write $${ for the two characters themselves";

    private final Function<String, @Nullable String> environment;

    /** Which Kafka properties the command will use. The others' variables need not be set. */
    private final Predicate<String> used;

    Variables(Function<String, @Nullable String> environment, Predicate<String> used) {
        this.environment = environment;
        this.used = used;
    }

    boolean uses(String property) {
        return used.test(property);
    }

    String expand(String property, Setting setting) throws ConfigException {
        // The library honours $${ only before a closing brace, so the escape becomes a reference to "$".
        String text = setting.verbatim().replace("$${", "${$}{");
        int references = StringUtils.countMatches(text, "${");
        if (references > Math.min(MAX_REFERENCES, StringUtils.countMatches(text, '}'))) {
            throw setting.error(SYNTAX);
        }
        StringSubstitutor substitutor = new StringSubstitutor() {
            @Override
            protected String resolveVariable(String inside, TextStringBuilder buffer, int start, int end) {
                String value = inside.equals("$") ? "$" : resolve(inside, uses(property) ? environment : name -> name);
                // Between double quotes, JAAS reads a backslash as an escape.
                boolean escape = property.endsWith("sasl.jaas.config")
                        && QUOTE.matcher(buffer.substring(0, start)).results().count() % 2 == 1;
                return escape ? value.replace("\\", "\\\\").replace("\"", "\\\"") : value;
            }
        };
        try {
            return substitutor
                    .setEscapeChar('\0')
                    .setValueDelimiterMatcher(null)
                    .setEnableSubstitutionInVariables(true)
                    .setDisableSubstitutionInValues(true)
                    .replace(text);
        } catch (IllegalArgumentException e) {
            throw setting.error(String.valueOf(e.getMessage()));
        }
    }

    private static String resolve(String inside, Function<String, @Nullable String> environment) {
        Matcher reference = REFERENCE.matcher(inside);
        if (!reference.matches()) {
            if (inside.indexOf(':') < 0) {
                throw new IllegalArgumentException(SYNTAX);
            }
            // Kafka's own ${provider:path:key}, which the client resolves.
            return "${" + inside + "}";
        }
        String name = reference.group(1);
        String fallback = reference.group(2);
        String value = environment.apply(name);
        if (fallback != null && (value == null || value.isEmpty())) {
            return fallback;
        } else if (value == null) {
            throw new IllegalArgumentException("the environment variable " + name
                    + " is not set; set it, or give a default as in ${" + name + ":-value}");
        }
        // A secret that was made from a file often ends in that file's line break.
        return StringUtils.chomp(value);
    }
}
