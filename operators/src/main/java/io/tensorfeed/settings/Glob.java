package io.tensorfeed.settings;

import io.tensorfeed.schemas.Internal;
import java.util.List;

/** Matches stream ids against patterns in which only {@code *} and {@code ?} are special. */
@Internal
public final class Glob {
    private Glob() {}

    public static boolean anyMatches(List<String> globs, String text) {
        for (String glob : globs) {
            if (matches(glob, text)) {
                return true;
            }
        }
        return false;
    }

    /** Takes at most the product of the two lengths in steps, where a regular expression may take far longer. */
    static boolean matches(String glob, String text) {
        int g = 0;
        int t = 0;
        int afterStar = -1;
        int starEnd = 0;
        while (t < text.length()) {
            int wanted = g < glob.length() ? glob.codePointAt(g) : -1;
            int found = text.codePointAt(t);
            if (wanted == '*') {
                afterStar = ++g;
                starEnd = t;
            } else if (wanted == '?' || wanted == found) {
                g += Character.charCount(wanted);
                t += Character.charCount(found);
            } else if (afterStar >= 0) {
                starEnd += Character.charCount(text.codePointAt(starEnd));
                t = starEnd;
                g = afterStar;
            } else {
                return false;
            }
        }
        while (g < glob.length() && glob.charAt(g) == '*') {
            g++;
        }
        return g == glob.length();
    }
}
