package io.tensorfeed.layout;

/**
 * The size of a plane: {@code pixels} neighbouring pixels take {@code bytes} bytes, and a row serves
 * {@code 1 << shiftY} rows of the frame.
 */
public record PlaneShape(int pixels, int bytes, int shiftY, Ending ending) {
    /** How much of its last group a row stores. */
    public enum Ending {
        WHOLE_GROUP,
        /** Only the bytes that hold a pixel's bits. */
        LAST_BIT,
        /** All but the last byte, which belongs to the plane that this one is interleaved with. */
        LAST_SAMPLE
    }

    public PlaneShape(int pixels, int bytes, int shiftY) {
        this(pixels, bytes, shiftY, Ending.WHOLE_GROUP);
    }

    /** The bytes that the first {@code width} pixels of a row take. */
    public int rowBytes(int width) {
        int wholeGroups = (width + pixels - 1) / pixels * bytes;
        return switch (ending) {
            case WHOLE_GROUP -> wholeGroups;
            case LAST_BIT -> (width * bytes + pixels - 1) / pixels;
            case LAST_SAMPLE -> wholeGroups - 1;
        };
    }

    /** The first byte of the group that holds pixel {@code x}. */
    public int groupStart(int x) {
        return x / pixels * bytes;
    }

    public int rows(int height) {
        return ((height - 1) >> shiftY) + 1;
    }
}
