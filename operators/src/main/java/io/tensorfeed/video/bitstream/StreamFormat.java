package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.Rect;

/**
 * What a sequence parameter set says of its pictures. The sizes are only claims: they may be huge, and the window's may
 * be zero or less.
 *
 * @param window the part of the coded picture that is shown
 * @param reordering the most pictures that can be decoded before one and shown after it
 * @param storedPictures the most pictures that a decoder has to keep
 */
public record StreamFormat(
        VideoCodec codec,
        int profile,
        int codedWidth,
        int codedHeight,
        Rect window,
        Chroma chroma,
        int bits,
        SignalledColor color,
        int reordering,
        int storedPictures) {

    /** Larger claims count as this, so that no product of them overflows. */
    private static final int LONGEST_SIDE = 1 << 28;

    /** How much smaller the chroma planes are than the luma plane, in the order of {@code chroma_format_idc}. */
    public enum Chroma {
        NONE(0, 0),
        YUV420(1, 1),
        YUV422(1, 0),
        YUV444(0, 0);

        private final int shiftX;
        private final int shiftY;

        Chroma(int shiftX, int shiftY) {
            this.shiftX = shiftX;
            this.shiftY = shiftY;
        }

        public int shiftX() {
            return shiftX;
        }

        public int shiftY() {
            return shiftY;
        }

        static Chroma read(NalReader in) throws MalformedVideoException {
            Chroma chroma = values()[in.number("chroma_format_idc", 3)];
            if (chroma == YUV444 && in.flag()) {
                throw new MalformedVideoException("the stream codes its colour planes apart, which is not supported");
            }
            return chroma;
        }
    }

    /** The size of one coded picture's samples. */
    public long pictureBytes() {
        long luma = (long) codedWidth * codedHeight * (bits > 8 ? 2 : 1);
        return chroma == Chroma.NONE ? luma : luma + ((2 * luma) >> (chroma.shiftX + chroma.shiftY));
    }

    static int side(long claimed) {
        return (int) Math.min(claimed, LONGEST_SIDE);
    }

    /** Reads the depths of luma and chroma. */
    static int readBits(NalReader in, Chroma chroma) throws MalformedVideoException {
        long luma = 8 + in.number();
        long colour = 8 + in.number();
        if (luma > 12 || (chroma != Chroma.NONE && colour != luma)) {
            throw new MalformedVideoException("the stream has " + luma + " bits of luma and " + colour
                    + " of chroma, but only equal depths from 8 to 12 are supported");
        }
        return (int) luma;
    }

    /** Reads whether there are margins, and then the four of them, which count in steps of so many pixels. */
    static Rect readWindow(NalReader in, int width, int height, int stepX, int stepY) throws MalformedVideoException {
        if (!in.flag()) {
            return new Rect(0, 0, width, height);
        }
        int left = side(in.number() * stepX);
        int right = side(in.number() * stepX);
        int top = side(in.number() * stepY);
        int bottom = side(in.number() * stepY);
        return new Rect(left, top, width - left - right, height - top - bottom);
    }
}
