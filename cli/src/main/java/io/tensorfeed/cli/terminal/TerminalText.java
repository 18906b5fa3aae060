package io.tensorfeed.cli.terminal;

import io.tensorfeed.schemas.Text;
import java.util.regex.Pattern;

/** Keeps what a record holds on one line of a terminal, as text. */
public final class TerminalText {
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{N}_./:@+-]{1,80}");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private TerminalText() {}

    /** A name, in quotes unless it is plain. */
    public static String word(String text) {
        return PLAIN.matcher(text).matches() ? text : Text.quote(text);
    }

    /** A sentence, with spaces for the characters that a terminal would obey or hide. */
    public static String visible(String text) {
        return INVISIBLE.matcher(text).replaceAll(" ");
    }
}
