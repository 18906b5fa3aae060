package io.tensorfeed.job.config.text;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Matches what was typed against the valid spellings. */
public final class Words {
    private static final Pattern SEPARATORS = Pattern.compile("[\\h\\s_.\\p{Pd}]");
    private static final int MAX_LENGTH = 64;
    private static final int MIN_PART = 4;
    private static final int STEM = 5;

    private Words() {}

    /** The same for {@code Center_Crop}, {@code center crop} and {@code center-crop}. */
    public static String fold(String word) {
        return SEPARATORS
                .matcher(Normalizer.normalize(word, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    /** The valid key that differs from the typed one in no more than case and surrounding spaces. */
    public static Optional<String> key(String typed, Collection<String> valid) {
        String bare = Scalars.trim(typed);
        return valid.stream().filter(bare::equalsIgnoreCase).findFirst();
    }

    /** The end of a message: the nearest valid spelling, or all of them where none is near. */
    public static String advice(String typed, Collection<String> valid) {
        return nearest(typed, valid)
                .map(word -> "did you mean " + word + "?")
                .orElseGet(() -> "use one of " + String.join(", ", valid));
    }

    /** The spelling that is a slip or two away, or else the only one with the same stem or a part in common. */
    public static Optional<String> nearest(String typed, Collection<String> valid) {
        String word = typed.length() > MAX_LENGTH ? "" : fold(typed);
        String best = null;
        int fewest = Math.max(1, word.length() / 3) + 1;
        for (String candidate : valid) {
            int slips = slips(word, fold(candidate));
            if (slips < fewest && slips < word.length()) {
                best = candidate;
                fewest = slips;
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

    /** Whether the two differ by no more than case, separators and one slip of the finger. */
    public static boolean isSlipFor(String typed, String valid) {
        return typed.length() <= MAX_LENGTH && slips(fold(typed), fold(valid)) <= 1;
    }

    private static boolean related(String a, String b) {
        return Math.min(a.length(), b.length()) >= MIN_PART
                && (a.contains(b) || b.contains(a) || a.regionMatches(0, b, 0, STEM));
    }

    /** The fewest letters added, dropped, changed or swapped with a neighbour that turn one word into the other. */
    private static int slips(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int changed = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
