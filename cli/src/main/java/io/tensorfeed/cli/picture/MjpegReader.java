package io.tensorfeed.cli.picture;

import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.settings.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * JPEG images one after another. It follows each image's segments, since a thumbnail has markers of its own, and skips
 * what lies between images, such as HTTP's multipart headers. An image that is cut short goes as it is.
 */
public final class MjpegReader implements PictureReader {
    private static final int MARKER = 0xFF;
    private static final int FIRST_SEGMENT = 0xC0;
    private static final int FIRST_RESTART = 0xD0;
    private static final int START = 0xD8;
    private static final int END = 0xD9;

    private final InputStream in;
    private final int maxBytes;
    private byte[] image = new byte[1 << 16];
    private int length;

    /** Whether the last image was ended by this one's start marker. */
    private boolean started;

    public MjpegReader(InputStream in, Limits limits) {
        this.in = Uncheck.get(new UnsynchronizedBufferedInputStream.Builder().setInputStream(in));
        this.maxBytes = limits.maxDataBytes();
    }

    @Override
    public @Nullable Picture next() throws IOException {
        if (!started && !findStart()) {
            return null;
        }
        started = false;
        image[0] = (byte) MARKER;
        image[1] = (byte) START;
        length = 2;
        int previous = 0;
        for (int c = take(); c >= 0 && !(previous == MARKER && c == END); c = take()) {
            if (previous == MARKER && c == START) {
                started = true;
                length -= 2;
                break;
            } else if (previous == MARKER && c >= FIRST_SEGMENT && c != MARKER && (c < FIRST_RESTART || c > END)) {
                takeSegment();
            }
            previous = c;
        }
        byte[] data = Arrays.copyOf(image, length);
        return new Picture(PictureLayout.of(ImageCodec.JPEG, data), data).with(Orientation.of(ImageCodec.JPEG, data));
    }

    private boolean findStart() throws IOException {
        int previous = 0;
        for (int skipped = 0; skipped <= maxBytes; skipped++) {
            int c = in.read();
            if (c < 0 || (previous == MARKER && c == START)) {
                return c >= 0;
            }
            previous = c;
        }
        throw new IOException("no JPEG image begins in " + maxBytes + " bytes of it");
    }

    private void takeSegment() throws IOException {
        int left = ((take() << 8) | take()) - 2;
        while (left > 0 && take() >= 0) {
            left--;
        }
    }

    private int take() throws IOException {
        int c = in.read();
        if (c < 0) {
            return c;
        } else if (length >= maxBytes) {
            throw new BadPictureException("a JPEG image is longer than limits.maxDataBytes, " + maxBytes);
        } else if (length == image.length) {
            image = Arrays.copyOf(image, (int) Math.min(2L * length, maxBytes));
        }
        image[length++] = (byte) c;
        return c;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
