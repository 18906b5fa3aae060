package io.tensorfeed.cpu;

import io.tensorfeed.layout.YuvMatrix;

/** {@link PixelReader}'s 8-bit YUV arithmetic for whole rows, in loops short enough to become vector instructions. */
final class YuvRows {
    private YuvRows() {}

    /** Overwrites {@code yuv}. */
    static void toRgb(YuvMatrix matrix, int[][] yuv, int[] red, int[] green, int[] blue) {
        int[] luma = yuv[0];
        scaleLuma(luma, matrix.lumaFloor(), matrix.lumaZero(), matrix.luma());
        addAndClamp(luma, yuv[2], matrix.redV(), red);
        addAndClamp(luma, yuv[1], matrix.blueU(), blue);
        add(luma, yuv[1], matrix.greenU());
        addAndClamp(luma, yuv[2], matrix.greenV(), green);
    }

    private static void scaleLuma(int[] luma, int floor, int zero, int weight) {
        int base = (floor - zero) * weight + (1 << (YuvMatrix.SHIFT - 1));
        for (int i = 0; i < luma.length; i++) {
            int above = luma[i] - floor;
            luma[i] = (above & ~(above >> 31)) * weight + base;
        }
    }

    private static void add(int[] sums, int[] chroma, int weight) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += weight * (chroma[i] - 128);
        }
    }

    private static void addAndClamp(int[] sums, int[] chroma, int weight, int[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = (sums[i] + weight * (chroma[i] - 128)) >> YuvMatrix.SHIFT;
        }
        PixelReader.clamp(out);
    }
}
