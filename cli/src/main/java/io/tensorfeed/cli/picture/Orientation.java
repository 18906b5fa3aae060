package io.tensorfeed.cli.picture;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;

/** How stored pixels become the picture: turned clockwise, then flipped left to right. */
public record Orientation(int rotation, boolean mirror) {
    public static final Orientation UPRIGHT = new Orientation(0, false);

    /** By EXIF's orientation, from 1. */
    private static final List<Orientation> EXIF = List.of(
            UPRIGHT,
            new Orientation(0, true),
            new Orientation(180, false),
            new Orientation(180, true),
            new Orientation(90, true),
            new Orientation(90, false),
            new Orientation(270, true),
            new Orientation(270, false));

    private static final int APP1 = 0xFFE1;
    private static final int START_OF_SCAN = 0xFFDA;
    private static final int EXIF_NAME = 0x45786966;
    private static final int ORIENTATION_TAG = 0x0112;
    private static final int ENTRY_BYTES = 12;

    /** From a video's display matrix, which shows (x, y) at (a x + c y, b x + d y). Empty for a slant. */
    public static Optional<Orientation> ofMatrix(long a, long b, long c, long d) {
        if (b == 0 && c == 0 && a != 0 && d != 0) {
            return Optional.of(new Orientation(d > 0 ? 0 : 180, (a > 0) != (d > 0)));
        } else if (a == 0 && d == 0 && b != 0 && c != 0) {
            return Optional.of(new Orientation(b > 0 ? 90 : 270, (b > 0) == (c > 0)));
        }
        return Optional.empty();
    }

    /** What a JPEG's EXIF block says; upright where it has none, or a damaged one. */
    static Orientation ofJpeg(byte[] jpeg) {
        ByteBuffer file = ByteBuffer.wrap(jpeg);
        try {
            for (int at = 2; file.get(at) == (byte) 0xFF && file.getChar(at) != START_OF_SCAN; ) {
                int length = file.getChar(at + 2);
                if (file.getChar(at) == APP1 && file.getInt(at + 4) == EXIF_NAME) {
                    return ofTiff(file.slice(at + 10, length - 8));
                }
                at += 2 + length;
            }
            return UPRIGHT;
        } catch (IndexOutOfBoundsException damaged) {
            return UPRIGHT;
        }
    }

    private static Orientation ofTiff(ByteBuffer tiff) {
        tiff.order(tiff.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        int directory = tiff.getInt(4);
        for (int entry = 0; entry < tiff.getChar(directory); entry++) {
            int at = directory + 2 + entry * ENTRY_BYTES;
            if (tiff.getChar(at) == ORIENTATION_TAG) {
                return EXIF.get(tiff.getChar(at + 8) - 1);
            }
        }
        return UPRIGHT;
    }

    @Override
    public String toString() {
        return "rotation " + rotation + (mirror ? ", mirrored" : "");
    }
}
