package io.tensorfeed.inspect;

import io.tensorfeed.inspect.layout.Rows;
import io.tensorfeed.layout.Component;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.Packing;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.Sampling;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.settings.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A way to store a picture: the planes follow each other, and chroma's pitch is in proportion to luma's.
 *
 * @param storedRows the rows that luma has room for
 */
public record Storage(String format, int width, int height, int pitch, int storedRows, boolean bottomUp) {
    /** What the bytes that are no pixel's hold. */
    public enum Filler {
        ZEROS,
        NOISE,
        /** The last pixel of each row and the last row of each plane, repeated, as video decoders leave it. */
        EDGE,
        /** The same picture at another pitch, as in a buffer that was used before. */
        STALE
    }

    public static Storage tight(String format, int width, int height) {
        return new Storage(format, width, height, 0, height, false).withPitch(0);
    }

    /** At least a row's bytes, and even for planar formats. */
    public Storage withPitch(int bytes) {
        int least = sampling().planes().stream()
                .mapToInt(shape -> shape.rowBytes(width)
                        / Math.max(
                                1,
                                shape.rowBytes(4) / sampling().planes().get(0).rowBytes(4)))
                .max()
                .orElseThrow();
        return new Storage(format, width, height, Math.max(bytes, least), storedRows, bottomUp);
    }

    public Storage withRows(int rows) {
        return new Storage(format, width, height, pitch, rows, bottomUp);
    }

    public Storage flipped() {
        return new Storage(format, width, height, pitch, storedRows, !bottomUp);
    }

    public Sampling sampling() {
        return ((PixelFormat.Raw) Formats.find(format).orElseThrow()).sampling();
    }

    private int pitch(int plane) {
        int quarters = 4
                * sampling().planes().get(plane).rowBytes(4)
                / sampling().planes().get(0).rowBytes(4);
        return Math.max(pitch * quarters / 4, sampling().planes().get(plane).rowBytes(width));
    }

    private int start(int plane) {
        return plane == 0
                ? 0
                : start(plane - 1)
                        + pitch(plane - 1) * sampling().planes().get(plane - 1).rows(storedRows);
    }

    public int length() {
        return start(sampling().planes().size());
    }

    public List<Plane> planes() {
        List<Plane> planes = new ArrayList<>();
        for (int plane = 0; plane < sampling().planes().size(); plane++) {
            int toLastRow = (sampling().planes().get(plane).rows(height) - 1) * pitch(plane);
            planes.add(
                    bottomUp
                            ? new Plane(start(plane) + toLastRow, -pitch(plane))
                            : new Plane(start(plane), pitch(plane)));
        }
        return planes;
    }

    /** A frame that says that {@code data} is stored this way. */
    public Frame.Builder declare(byte[] data) {
        return declare("camera", data);
    }

    public Frame.Builder declare(String streamId, byte[] data) {
        return Frame.builder(streamId, 0, format, width, height)
                .planes(planes())
                .data(data);
    }

    public byte[] store(Picture picture) {
        return store(picture, Filler.ZEROS, length());
    }

    public byte[] store(Picture picture, Filler filler, int length) {
        byte[] data = new byte[length];
        if (filler == Filler.NOISE) {
            new SplittableRandom(length).nextBytes(data);
        } else if (filler == Filler.STALE) {
            Storage older = withPitch((int) Rows.roundUp(pitch + 1L, 256));
            data = Arrays.copyOf(older.store(picture), length);
        }
        Sampling sampling = sampling();
        List<Plane> planes = planes();
        SplittableRandom lowBits = new SplittableRandom(0);
        for (int plane = 0; plane < planes.size(); plane++) {
            int rowBytes = sampling.planes().get(plane).rowBytes(width);
            for (int y = 0; y < sampling.planes().get(plane).rows(height); y++) {
                int row =
                        (int) planes.get(plane).offset() + y * planes.get(plane).pitch();
                Arrays.fill(data, row, row + rowBytes, (byte)
                        (sampling.family() == Family.RGB && sampling.packing() == Packing.BYTE ? 0xff : 0));
                for (int index = 0; index < sampling.components().size(); index++) {
                    if (sampling.components().get(index).plane() == plane) {
                        storeRow(sampling, index, picture, y, data, row, lowBits);
                    }
                }
            }
            if (filler == Filler.EDGE) {
                repeatEdges(plane, data);
            }
        }
        return data;
    }

    private void repeatEdges(int plane, byte[] data) {
        int rowBytes = sampling().planes().get(plane).rowBytes(width);
        int group = sampling().planes().get(plane).bytes();
        int stride = pitch(plane);
        int end = start(plane) + stride * sampling().planes().get(plane).rows(height);
        for (int row = start(plane); row < end; row += stride) {
            for (int at = row + rowBytes; at < row + stride; at++) {
                data[at] = data[at - group];
            }
        }
        for (int row = end; row < start(plane + 1); row += stride) {
            System.arraycopy(data, row - stride, data, row, stride);
        }
    }

    private void storeRow(
            Sampling sampling, int index, Picture picture, int y, byte[] data, int row, SplittableRandom lowBits) {
        Component component = sampling.components().get(index);
        int bits = sampling.bits();
        int top = y << component.shiftY();
        int bottom = Math.min(height - 1, top + component.shiftY());
        for (int x = 0; x << component.shiftX() < width; x++) {
            int left = x << component.shiftX();
            int channel = sampling.family() == Family.BAYER ? site(sampling, x, y) : index;
            int level = level(sampling.family(), channel, picture.rgb(left, top));
            if (component.shiftX() > 0) {
                level = (level + level(Family.YUV, index, picture.rgb(Math.min(width - 1, left + 1), bottom))) / 2;
            }
            int sample = bits == 8 ? level : level << (bits - 8) | (level == 0 ? 0 : lowBits.nextInt(1 << (bits - 8)));
            int at = row + component.offset() + x * component.step();
            switch (sampling.packing()) {
                case BYTE -> data[at] = (byte) sample;
                case LOW_BITS -> orWord(data, at, sample);
                case HIGH_BITS -> orWord(data, at, sample << (16 - bits));
                case BIT_STREAM -> orWord(data, row + x * bits / 8, sample << (x * bits % 8));
                case PACKED_12 -> {
                    data[row + x / 2 * 3 + x % 2 * 2] = (byte) level;
                    data[row + x / 2 * 3 + 1] |= (byte) ((sample & 15) << (x % 2 * 4));
                }
                case BIG_ENDIAN_WORD -> orWord(data, at, Character.reverseBytes((char) sample));
                case RGB_565 -> {
                    int word = index == 0 ? level >> 3 << 11 : index == 1 ? level >> 2 << 5 : level >> 3;
                    orWord(
                            data,
                            row + 2 * x,
                            sampling.components().get(0).offset() == 1 ? word : Character.reverseBytes((char) word));
                }
                case MIPI_12 -> {
                    data[row + x / 2 * 3 + x % 2] = (byte) level;
                    data[row + x / 2 * 3 + 2] |= (byte) ((sample & 15) << (x % 2 * 4));
                }
                case MIPI_10 -> {
                    data[row + x / 4 * 5 + x % 4] = (byte) level;
                    data[row + x / 4 * 5 + 4] |= (byte) ((sample & 3) << (x % 4 * 2));
                }
            }
        }
    }

    private static int site(Sampling sampling, int x, int y) {
        int fromRed = (x % 2 + y % 2 * 2) ^ sampling.redSite();
        return Integer.bitCount(fromRed);
    }

    private static int level(Family family, int channel, int rgb) {
        int red = rgb >> 16 & 0xff;
        int green = rgb >> 8 & 0xff;
        int blue = rgb & 0xff;
        return switch (family) {
            case GRAY -> (77 * red + 150 * green + 29 * blue + 128) >> 8;
            case RGB, BAYER -> rgb >> (16 - 8 * channel) & 0xff;
            case YUV, JPEG_PLANES ->
                switch (channel) {
                    case 0 -> 16 + ((66 * red + 129 * green + 25 * blue + 128) >> 8);
                    case 1 -> 128 + ((-38 * red - 74 * green + 112 * blue + 128) >> 8);
                    default -> 128 + ((112 * red - 94 * green - 18 * blue + 128) >> 8);
                };
        };
    }

    private static void orWord(byte[] data, int at, int word) {
        data[at] |= (byte) word;
        data[at + 1] |= (byte) (word >> 8);
    }

    public static ValidFrame prove(Frame frame) {
        try {
            return new Validator(Limits.DEFAULT).validate(frame, picture -> {});
        } catch (RejectedFrameException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** What an inspector says of the first frame that it sees. */
    public static List<Finding> inspect(Frame.Builder builder) {
        Frame frame = builder.build();
        return new PixelInspector().inspect(frame, prove(frame));
    }
}
