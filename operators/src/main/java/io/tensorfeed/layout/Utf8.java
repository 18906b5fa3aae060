package io.tensorfeed.layout;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** The sizes in which the limits on text are stated. */
public final class Utf8 {
    private Utf8() {}

    public static long length(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    /** As many of the text's first characters as fit in {@code bytes}. */
    public static String prefix(String text, int bytes) {
        if (text.length() <= bytes / 3) {
            return text;
        }
        CharBuffer characters = CharBuffer.wrap(text);
        StandardCharsets.UTF_8
                .newEncoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .encode(characters, ByteBuffer.allocate(bytes), true);
        return text.substring(0, characters.position());
    }

    /** Of all keys and values together. */
    public static long length(Map<String, String> attributes) {
        long bytes = 0;
        for (Map.Entry<String, String> attribute : attributes.entrySet()) {
            bytes += length(attribute.getKey()) + length(attribute.getValue());
        }
        return bytes;
    }
}
