package io.tensorfeed.cli.framelist;

import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Splits text at LF, CRLF or CR. Unlike {@code BufferedReader}, it keeps only the start of an endless line. */
final class Lines implements Closeable {
    private final Reader reader;
    private final int maxChars;
    private final char[] buffer = new char[8192];
    private int position;
    private int end;
    private boolean afterReturn;
    private long number;

    Lines(Reader reader, int maxChars) {
        this.reader = reader;
        this.maxChars = maxChars;
    }

    /** The next line, or null at the end. One that is too long is cut to {@code maxChars + 1} characters. */
    @Nullable
    String next() throws IOException {
        StringBuilder line = new StringBuilder();
        boolean ended = false;
        while (!ended && fill()) {
            char c = buffer[position++];
            if (c == '\r' || c == '\n') {
                ended = c == '\r' || !afterReturn;
            } else if (line.length() <= maxChars) {
                line.append(c);
            }
            afterReturn = c == '\r';
        }
        if (!ended && line.isEmpty()) {
            return null;
        }
        number++;
        return line.toString();
    }

    /** The last line's number, from 1. */
    long number() {
        return number;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private boolean fill() throws IOException {
        if (position == end) {
            position = 0;
            end = Math.max(0, reader.read(buffer));
        }
        return position < end;
    }
}
