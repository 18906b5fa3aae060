package io.tensorfeed.cli.framelist;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.job.config.text.BadValueException;
import io.tensorfeed.job.config.text.Scalars;
import io.tensorfeed.job.config.text.TextFiles;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * A file with one frame on each line, as JSON, with {@code file} in place of {@code data}. It is read a line at a
 * time, and a bad line spoils no other.
 */
public final class FrameList implements Closeable {
    /** Room for the largest attributes and regions that any limits allow. */
    static final int MAX_LINE_CHARS = 8 << 20;

    /** The JDK reads into an array through a direct buffer as large as the request, and keeps that buffer. */
    private static final int READ_BYTES = 1 << 20;

    private final Lines lines;
    private final Path directory;
    private final Limits limits;
    private @Nullable Frame unread;

    private FrameList(Lines lines, Path directory, Limits limits) {
        this.lines = lines;
        this.directory = directory;
        this.limits = limits;
    }

    public static FrameList open(Path list, Limits limits) throws IOException {
        return new FrameList(new Lines(TextFiles.open(list), MAX_LINE_CHARS), list.resolveSibling(""), limits);
    }

    /**
     * The input for the next line that is not blank, or null at the end. A refusal's message begins with its line.
     *
     * @throws IOException only if the list itself cannot be read
     */
    public @Nullable FrameInput next() throws IOException {
        unread = null;
        for (String line = lines.next(); line != null; line = lines.next()) {
            if (line.length() > MAX_LINE_CHARS) {
                return refuse(finding(FindingCode.TOO_LARGE, "it has more than " + MAX_LINE_CHARS + " characters"));
            }
            // Lists that were joined with cat have a mark at the start of each part.
            String bare = TextFiles.withoutMark(line);
            if (!Scalars.trim(bare).isEmpty()) {
                return read(bare);
            }
        }
        return null;
    }

    /** The line of the last input, from 1, blank lines included. */
    public long line() {
        return lines.number();
    }

    /** The last line's frame, with no data, if it was refused only because its file is too large to read. */
    public @Nullable Frame unread() {
        return unread;
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }

    private FrameInput read(String text) {
        if (text.indexOf(TextFiles.UNDECODABLE) >= 0) {
            return unreadable("this is not UTF-8; save the list as UTF-8");
        }
        FrameLine line;
        try {
            line = FrameLine.parse(Scalars.trim(text));
        } catch (BadValueException e) {
            return unreadable(String.valueOf(e.getMessage()));
        }
        try {
            return load(line);
        } catch (IOException e) {
            return unreadable("cannot read the file " + Text.quote(line.file()) + ": " + TextFiles.reason(e)
                    + "; file is relative to the list");
        }
    }

    private FrameInput load(FrameLine line) throws IOException {
        Path file = TextFiles.resolve(directory, line.file());
        BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
        if (!found.isRegularFile()) {
            throw new IOException("it is not a regular file");
        }
        if (found.size() > limits.maxDataBytes()) {
            unread = line.frame().build();
            String problem = "the file " + Text.quote(line.file()) + " has " + found.size()
                    + " bytes, but limits.maxDataBytes is " + limits.maxDataBytes();
            return refuse(
                    finding(FindingCode.TOO_LARGE, problem).withNumbers((long) limits.maxDataBytes(), found.size()));
        }
        byte[] data = new byte[(int) found.size()];
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            for (int at = 0; at < data.length; ) {
                int count = channel.read(ByteBuffer.wrap(data, at, Math.min(READ_BYTES, data.length - at)));
                if (count < 0) {
                    throw new IOException("it shrank while it was being read");
                }
                at += count;
            }
        }
        return FrameInput.of(line.frame().data(data).build());
    }

    private FrameInput unreadable(String problem) {
        return refuse(finding(FindingCode.UNREADABLE_RECORD, problem));
    }

    private Finding finding(FindingCode code, String problem) {
        return Finding.of(code, "line " + line() + ": " + problem);
    }

    private static FrameInput refuse(Finding error) {
        return new FrameInput.Refused(error, Envelope.NONE);
    }
}
