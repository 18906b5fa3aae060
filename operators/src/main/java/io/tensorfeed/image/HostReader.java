package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Text;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Runs one of the JDK's own image readers on bytes in memory. */
final class HostReader {
    /** What to ask of the reader. */
    @FunctionalInterface
    interface Request<T> {
        T of(ImageReader reader) throws IOException;
    }

    private HostReader() {}

    static <T> T read(String format, ByteSlice data, Request<T> request) throws CorruptImageException {
        ImageReader reader = jdkReader(format);
        try (ImageInputStream input =
                new MemoryCacheImageInputStream(new ByteArrayInputStream(data.array(), data.offset(), data.length()))) {
            reader.setInput(input, true, true);
            return request.of(reader);
        } catch (IOException | RuntimeException e) {
            // The readers answer some malformed files with unchecked exceptions.
            throw new CorruptImageException("the " + format + " cannot be decoded: " + reason(e));
        } finally {
            reader.dispose();
        }
    }

    /** The deepest cause that says anything, since ImageIO wraps each in a vaguer one. */
    private static String reason(Exception failure) {
        String reason = "it is malformed";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError wrapped) {
                throw wrapped;
            } else if (cause instanceof EOFException) {
                return "its compressed pixels stop before the last row; check the encoder, and send the whole image";
            } else if (cause instanceof IOException && cause.getMessage() != null) {
                reason = Text.quote(cause.getMessage());
            }
        }
        return reason + "; check the encoder";
    }

    /** A plugin elsewhere on the class path may come first, and decode differently. */
    private static ImageReader jdkReader(String format) {
        for (Iterator<ImageReader> readers = ImageIO.getImageReadersByFormatName(format); readers.hasNext(); ) {
            ImageReader reader = readers.next();
            if (reader.getClass().getModule().equals(ImageIO.class.getModule())) {
                return reader;
            }
        }
        throw new IllegalStateException("this Java runtime has no " + format + " reader");
    }
}
