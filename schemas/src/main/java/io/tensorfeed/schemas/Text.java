package io.tensorfeed.schemas;

/** Makes text that came from a user safe to show in a message or a log. */
public final class Text {
    private static final int LONGEST = 80;

    private Text() {}

    /** The text in quotes, on one line, with invisible characters escaped, and cut short if it is long. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        int at = 0;
        for (int shown = 0; at < text.length() && shown < LONGEST; shown++) {
            int character = text.codePointAt(at);
            at += Character.charCount(character);
            if (character == '"' || character == '\\') {
                quoted.append('\\').appendCodePoint(character);
            } else if (isInvisible(character)) {
                quoted.append(String.format("\\u%04x", character));
            } else {
                quoted.appendCodePoint(character);
            }
        }
        return quoted.append(at < text.length() ? "...\"" : "\"").toString();
    }

    private static boolean isInvisible(int character) {
        return switch (Character.getType(character)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }
}
