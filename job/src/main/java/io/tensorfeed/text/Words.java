package io.tensorfeed.text;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Matches what was typed against the valid spellings. */
public final class Words {
    private static final Pattern SEPARATORS = Pattern.compile("[\\h\\s_.\\p{Pd}]");
    private static final int MAX_LENGTH = 64;
    private static final int MIN_PART = 4;
    private static final int STEM = 5;

    private Words() {}

    /** The same for {@code Center_Crop}, {@code center crop} and {@code center-crop}. */
    public static String fold(String word) {
        return SEPARATORS.matcher(word).replaceAll("").toLowerCase(Locale.ROOT);
    }

    /** The valid key that differs from the typed one in no more than case and surrounding spaces. */
    public static Optional<String> key(String typed, Collection<String> valid) {
        return valid.stream().filter(typed.strip()::equalsIgnoreCase).findFirst();
    }

    /** The end of a message: the nearest valid spelling, or all of them where none is near. */
    public static String advice(String typed, Collection<String> valid) {
        return nearest(typed, valid)
                .map(word -> "did you mean " + word + "?")
                .orElseGet(() -> "use one of " + String.join(", ", valid));
    }

    /** The valid spelling within a typo or two, or else the only one that begins alike or contains the typed word. */
    public static Optional<String> nearest(String typed, Collection<String> valid) {
        String word = typed.length() > MAX_LENGTH ? "" : fold(typed);
        String best = null;
        int fewest = Math.max(1, word.length() / 3) + 1;
        for (String candidate : valid) {
            int typos = typos(word, fold(candidate));
            if (typos < fewest && typos < word.length()) {
                best = candidate;
                fewest = typos;
            }
        }
        if (best != null) {
            return Optional.of(best);
        }
        var related = valid.stream()
                .filter(candidate -> related(fold(candidate), word))
                .toList();
        return related.size() == 1 ? Optional.of(related.get(0)) : Optional.empty();
    }

    /** Whether the two differ by no more than case, separators and one typo. */
    public static boolean isTypoOf(String typed, String valid) {
        return typed.length() <= MAX_LENGTH && typos(fold(typed), fold(valid)) <= 1;
    }

    private static boolean related(String a, String b) {
        return Math.min(a.length(), b.length()) >= MIN_PART
                && (a.contains(b) || b.contains(a) || a.regionMatches(0, b, 0, STEM));
    }

    /** The fewest letters added, dropped, changed or swapped with a neighbour that turn one word into the other. */
    private static int typos(String a, String b) {
        return new DamerauLevenshteinDistance(null).apply(a, b);
    }
}
