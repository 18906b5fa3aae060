package io.tensorfeed.job.config.text;

import io.tensorfeed.schemas.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;

/** Finds and decodes users' files in the same way under every locale. */
public final class TextFiles {
    /** Stands for bytes that are not text. They do no harm in a comment, so it is the caller who refuses them. */
    public static final char UNDECODABLE = '\uFFFD';

    private static final char BYTE_ORDER_MARK = '\uFEFF';

    private TextFiles() {}

    /** Opens UTF-8 or UTF-16 text. A byte order mark is left for {@link #withoutMark}. */
    public static Reader open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new FileSystemException(file.toString(), null, "it is a directory");
        }
        InputStream bytes = Files.newInputStream(file);
        try {
            PushbackInputStream in = new PushbackInputStream(bytes, 2);
            byte[] start = in.readNBytes(2);
            in.unread(start);
            return new InputStreamReader(in, charsetOf(start));
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    /** Reads a whole file, or fails without reading on once it is past {@code maxChars}. */
    public static String read(Path file, int maxChars) throws IOException {
        StringBuilder text = new StringBuilder();
        try (Reader reader = open(file)) {
            char[] buffer = new char[8192];
            for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
                if (text.append(buffer, 0, count).length() > maxChars) {
                    throw new FileSystemException(
                            file.toString(), null, "it is too large, at more than " + maxChars + " characters");
                }
            }
        }
        return withoutMark(text.toString());
    }

    public static String withoutMark(String text) {
        int start = 0;
        while (start < text.length() && text.charAt(start) == BYTE_ORDER_MARK) {
            start++;
        }
        return text.substring(start);
    }

    /** The file that one file names as {@code name}, with the separators of either Unix or Windows. */
    public static Path resolve(Path directory, String name) throws IOException {
        Path file = resolveExactly(directory, name);
        return name.indexOf('\\') < 0 || Files.exists(file) ? file : resolveExactly(directory, name.replace('\\', '/'));
    }

    /** Why a file could not be used, without its name. Some of the JDK's exceptions say that only by their type. */
    public static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or directory";
        } else if (failure instanceof AccessDeniedException) {
            return "permission denied";
        } else if (failure instanceof FileAlreadyExistsException) {
            return "a file is in the way";
        }
        String reason = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
        return reason == null ? failure.getClass().getSimpleName() : reason;
    }

    private static Path resolveExactly(Path directory, String name) throws IOException {
        if (name.indexOf('\0') >= 0) {
            throw new FileSystemException(Text.quote(name), null, "a file's name cannot hold a NUL");
        }
        try {
            return directory.resolve(name);
        } catch (InvalidPathException outsideTheLocale) {
            // Under the C locale Java takes only ASCII names, but a URI's escapes reach the system as raw bytes.
            String base = name.startsWith("/") ? "file://" : directory.toUri() + "/";
            String escaped = HexFormat.of().withPrefix("%").formatHex(name.getBytes(StandardCharsets.UTF_8));
            return Path.of(URI.create(base + escaped.replace("%2f", "/")));
        }
    }

    /** YAML and JSON begin with an ASCII character, whose zero byte gives away UTF-16 that has no mark. */
    private static Charset charsetOf(byte[] start) {
        if (start.length < 2) {
            return StandardCharsets.UTF_8;
        } else if (start[1] == 0 || (start[0] == (byte) 0xFF && start[1] == (byte) 0xFE)) {
            return StandardCharsets.UTF_16LE;
        } else if (start[0] == 0 || (start[0] == (byte) 0xFE && start[1] == (byte) 0xFF)) {
            return StandardCharsets.UTF_16BE;
        }
        return StandardCharsets.UTF_8;
    }
}
