package io.tensorfeed.text;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Opens users' text files, and says in plain words why one cannot be used. */
public final class TextFiles {
    /** The reason for bytes that do not decode, and for the NULs that UTF-16 with no mark decodes to. */
    public static final String WRONG_ENCODING = "it is not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8";

    private TextFiles() {}

    /** Opens UTF-8, or the encoding that a byte order mark names. Reading throws at bytes that are not such text. */
    public static Reader open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("it is a directory");
        }
        return new YamlUnicodeReader(Files.newInputStream(file));
    }

    /** Reads a whole file, or fails without reading on once it is past {@code maxChars}. */
    public static String read(Path file, int maxChars) throws IOException {
        StringWriter text = new StringWriter();
        try (Reader reader = open(file)) {
            if (IOUtils.copyLarge(reader, text, 0, maxChars + 1L) > maxChars) {
                throw new IOException("it is too large, at more than " + maxChars + " characters");
            }
        }
        if (text.getBuffer().indexOf("\0") >= 0) {
            throw new IOException(WRONG_ENCODING);
        }
        return text.toString();
    }

    /** As {@link Path#resolve(String)}, but a name that the system cannot take fails as a missing file does. */
    public static Path resolve(Path directory, String name) throws IOException {
        try {
            return directory.resolve(name);
        } catch (InvalidPathException e) {
            throw new IOException("the name holds a NUL, or a letter that needs a UTF-8 locale", e);
        }
    }

    /** Why a file could not be used, without its name. Some of the JDK's exceptions say that only by their type. */
    public static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or directory";
        } else if (failure instanceof AccessDeniedException) {
            return "permission denied";
        } else if (failure instanceof FileAlreadyExistsException) {
            return "a file is in the way";
        } else if (failure instanceof CharacterCodingException) {
            return WRONG_ENCODING;
        }
        String reason = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
        return reason == null ? failure.getClass().getSimpleName() : reason;
    }
}
