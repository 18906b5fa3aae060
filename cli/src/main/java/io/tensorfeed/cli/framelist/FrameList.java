package io.tensorfeed.cli.framelist;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.text.BadValueException;
import io.tensorfeed.text.TextFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file with one frame on each line, as JSON, with {@code file} in place of {@code data}. It is read a line at a
 * time, and a bad line spoils no other.
 */
public final class FrameList implements Closeable {
    /** Room for the largest attributes and regions that any limits allow. */
    static final int MAX_LINE_CHARS = 8 << 20;

    private final LineNumberReader text;
    private final Path directory;
    private final Limits limits;
    private long line;
    private boolean undecodable;

    private FrameList(Reader text, Path directory, Limits limits) {
        this.text = new LineNumberReader(text);
        this.directory = directory;
        this.limits = limits;
    }

    public static FrameList open(Path list, Limits limits) throws IOException {
        return new FrameList(TextFiles.open(list), list.resolveSibling(""), limits);
    }

    /**
     * The input for the next line that is not blank, or null at the end. A refusal's message begins with its line.
     * Bytes that are not text end the list, with one refusal.
     *
     * @throws IOException only if the list itself cannot be read
     */
    public @Nullable FrameInput next() throws IOException {
        while (!undecodable) {
            line++;
            try {
                String json = readLine();
                if (json == null) {
                    break;
                } else if (json.length() > MAX_LINE_CHARS) {
                    return refuse(FindingCode.TOO_LARGE, "it has more than " + MAX_LINE_CHARS + " characters");
                } else if (!json.isBlank()) {
                    return load(FrameLineParser.parse(json));
                }
            } catch (BadValueException e) {
                return refuse(FindingCode.UNREADABLE_RECORD, String.valueOf(e.getMessage()));
            } catch (RejectedFrameException e) {
                return refuse(FindingCode.TOO_LARGE, e.finding().message());
            } catch (CharacterCodingException e) {
                undecodable = true;
                return refuse(
                        FindingCode.UNREADABLE_RECORD,
                        "the list is read no further, since here or below " + TextFiles.reason(e));
            }
        }
        return null;
    }

    /** The line of the last input, from 1, blank lines included. */
    public long line() {
        return line;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    /** Unlike the JDK's {@code readLine}, this keeps only one character past the limit of an endless line. */
    private @Nullable String readLine() throws IOException, BadValueException {
        StringBuilder kept = new StringBuilder();
        int c = text.read();
        for (; c >= 0 && c != '\n'; c = text.read()) {
            if (kept.length() <= MAX_LINE_CHARS) {
                kept.append((char) c);
            }
        }
        if (kept.indexOf("\0") >= 0) {
            throw new BadValueException("the line holds a NUL, so " + TextFiles.WRONG_ENCODING);
        }
        return c < 0 && kept.isEmpty() ? null : kept.toString();
    }

    private FrameInput load(FrameLine fields) throws BadValueException {
        Frame.Builder frame = fields.frame();
        String name = FrameLine.required("file", fields.file());
        try {
            Path file = TextFiles.resolve(directory, name);
            long size = Files.size(file);
            if (!Files.isRegularFile(file)) {
                throw new IOException("it is not a regular file");
            } else if (size > limits.maxDataBytes()) {
                String problem = "the file " + Text.quote(name) + " has " + size + " bytes, but limits.maxDataBytes is "
                        + limits.maxDataBytes();
                Finding error = finding(FindingCode.TOO_LARGE, problem).withNumbers((long) limits.maxDataBytes(), size);
                return new FrameInput.Refused(error, Envelope.NONE, frame.build());
            }
            try (InputStream in = Files.newInputStream(file)) {
                return FrameInput.of(frame.data(in.readNBytes((int) size)).build());
            }
        } catch (IOException e) {
            throw new BadValueException("cannot read the file " + Text.quote(name) + ": " + TextFiles.reason(e)
                    + "; file is relative to the list, with / between folders");
        }
    }

    private Finding finding(FindingCode code, String problem) {
        return Finding.of(code, "line " + line + ": " + problem);
    }

    private FrameInput refuse(FindingCode code, String problem) {
        return new FrameInput.Refused(finding(code, problem), Envelope.NONE);
    }
}
