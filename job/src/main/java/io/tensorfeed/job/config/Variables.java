package io.tensorfeed.job.config;

import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills in <code>${NAME}</code> and <code>${NAME:-default}</code>. What a variable holds is not expanded again. */
final class Variables {
    private static final Pattern REFERENCE = Pattern.compile("([A-Za-z_]\\w{0,255})(?::-(.*))?", Pattern.DOTALL);
    private static final int MAX_NESTING = 8;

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
        Variables variables = uses(property) ? this : new Variables(name -> name, used);
        return variables.expand(setting.verbatim(), setting, property.endsWith("sasl.jaas.config"));
    }

    /** JAAS reads a backslash between double quotes as an escape, so what is filled in there is escaped. */
    private String expand(String text, Setting setting, boolean jaas) throws ConfigException {
        boolean quoted = false;
        StringBuilder result = new StringBuilder();
        int at = 0;
        while (at < text.length()) {
            if (text.startsWith("$${", at)) {
                result.append("${");
                at += 3;
            } else if (text.startsWith("${", at)) {
                int end = closingBrace(text, at, setting);
                String value = resolve(text.substring(at + 2, end), setting);
                result.append(jaas && quoted ? value.replace("\\", "\\\\").replace("\"", "\\\"") : value);
                at = end + 1;
            } else {
                quoted ^= text.charAt(at) == '"' && (at == 0 || text.charAt(at - 1) != '\\');
                result.append(text.charAt(at++));
            }
        }
        return result.toString();
    }

    private String resolve(String inside, Setting setting) throws ConfigException {
        Matcher reference = REFERENCE.matcher(inside);
        if (!reference.matches()) {
            if (inside.indexOf(':') < 0) {
                throw malformed(setting);
            }
            // Kafka's own ${provider:path:key}, which the client resolves.
            return "${" + expand(inside, setting, false) + "}";
        }
        String name = reference.group(1);
        String fallback = reference.group(2);
        String value = environment.apply(name);
        if (fallback != null && (value == null || value.isEmpty())) {
            return expand(fallback, setting, false);
        }
        if (value == null) {
            throw setting.error("the environment variable " + name + " is not set; set it, or give a default as in ${"
                    + name + ":-value}");
        }
        // A secret that was made from a file often ends in that file's line break.
        return value.replaceFirst("\\r?\\n\\z", "");
    }

    private static int closingBrace(String text, int start, Setting setting) throws ConfigException {
        int depth = 0;
        for (int at = start; at < text.length() && depth <= MAX_NESTING; at++) {
            if (text.startsWith("${", at)) {
                depth++;
            } else if (text.charAt(at) == '}' && --depth == 0) {
                return at;
            }
        }
        throw malformed(setting);
    }

    private static ConfigException malformed(Setting setting) {
        return setting.error("${ must begin ${NAME}, ${NAME:-default} or Kafka's ${provider:path:key};"
                + " write $${ for the two characters themselves");
    }
}
