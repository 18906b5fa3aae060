package io.tensorfeed.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The names of a detector's classes, by id. */
final class Labels {
    /** An entry of a Python dict, whose text is in double quotes if it holds an apostrophe. */
    private static final Pattern ENTRY = Pattern.compile("(\\d{1,9})\\s*:\\s*([\"'])((?:\\\\.|(?!\\2)[^\\\\])*+)\\2");

    private Labels() {}

    /** The recipe's labels if it has any, and otherwise those of metadata such as {@code {0: 'person', 1: 'car'}}. */
    static Map<Integer, String> of(List<String> labels, String metadata) {
        if (!labels.isEmpty()) {
            return IntStream.range(0, labels.size()).boxed().collect(Collectors.toMap(id -> id, labels::get));
        }
        Map<Integer, String> names = new HashMap<>();
        for (Matcher entry = ENTRY.matcher(metadata); entry.find(); ) {
            names.put(Integer.valueOf(entry.group(1)), entry.group(3).replaceAll("\\\\([\\\\'\"])", "$1"));
        }
        return names;
    }
}
