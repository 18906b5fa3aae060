package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** The turn that an image's EXIF block asks for: clockwise, and then a flip from left to right. */
public record Exif(int rotation, boolean mirror) {
    public static final Exif UPRIGHT = new Exif(0, false);

    /** By EXIF's orientation, from 1. */
    private static final List<Exif> ORIENTATIONS = List.of(
            UPRIGHT,
            new Exif(0, true),
            new Exif(180, false),
            new Exif(180, true),
            new Exif(90, true),
            new Exif(90, false),
            new Exif(270, true),
            new Exif(270, false));

    private static final int ORIENTATION_TAG = 0x0112;
    private static final int ENTRY_BYTES = 12;

    /** Reads a block, which has the form of a TIFF file. One that is damaged asks for no turn. */
    static Exif of(ByteSlice block) {
        try {
            ByteBuffer tiff = block.asBuffer();
            tiff.order(tiff.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
            int directory = tiff.getInt(4);
            for (int entry = 0; entry < tiff.getChar(directory); entry++) {
                int at = directory + 2 + entry * ENTRY_BYTES;
                if (tiff.getChar(at) == ORIENTATION_TAG) {
                    return ORIENTATIONS.get(tiff.getChar(at + 8) - 1);
                }
            }
            return UPRIGHT;
        } catch (IndexOutOfBoundsException damaged) {
            return UPRIGHT;
        }
    }
}
