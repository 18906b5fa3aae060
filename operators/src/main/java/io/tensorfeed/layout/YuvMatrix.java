package io.tensorfeed.layout;

/**
 * The coefficients that turn Y, U and V into R, G and B from 0 to 255, in units of 2^-20. Eight-bit results are
 * rounded to a level, and deeper ones keep their fraction.
 *
 * @param lumaFloor luma below this counts as this, which only OpenCV's BT.601 asks for
 */
public record YuvMatrix(int lumaFloor, int lumaZero, int luma, int redV, int greenU, int greenV, int blueU) {
    public static final int SHIFT = 20;

    /** What OpenCV's {@code cvtColor} uses: BT.601 in limited range, from constants rounded to three places. */
    static final YuvMatrix OPENCV = new YuvMatrix(16, 16, 1_220_542, 1_673_527, -409_993, -852_492, 2_116_026);

    /** What libjpeg uses: BT.601 in full range, from 16-bit constants. */
    public static final YuvMatrix JPEG =
            new YuvMatrix(0, 0, 1 << SHIFT, 91_881 * 16, -22_554 * 16, -46_802 * 16, 116_130 * 16);

    /** The matrices that a frame may name, by their weights of red and blue. */
    enum Standard {
        BT601(0.299, 0.114),
        BT709(0.2126, 0.0722),
        BT2020(0.2627, 0.0593);

        private final double red;
        private final double blue;

        Standard(double red, double blue) {
            this.red = red;
            this.blue = blue;
        }
    }

    /** The ranges that a frame may name. */
    enum Range {
        LIMITED,
        FULL
    }

    static YuvMatrix of(Standard standard, Range range, int bits) {
        boolean limited = range == Range.LIMITED;
        if (standard == Standard.BT601 && limited && bits == 8) {
            return OPENCV;
        }
        int unit = 1 << (bits - 8);
        double luma = 255.0 / (limited ? 219 * unit : (1 << bits) - 1);
        double chroma = 255.0 / (limited ? 224 * unit : (1 << bits) - 1);
        double redV = 2 * (1 - standard.red) * chroma;
        double blueU = 2 * (1 - standard.blue) * chroma;
        double green = 1 - standard.red - standard.blue;
        return new YuvMatrix(
                0,
                limited ? 16 * unit : 0,
                fixed(luma),
                fixed(redV),
                fixed(-blueU * standard.blue / green),
                fixed(-redV * standard.red / green),
                fixed(blueU));
    }

    private static int fixed(double coefficient) {
        return (int) Math.rint(coefficient * (1 << SHIFT));
    }
}
