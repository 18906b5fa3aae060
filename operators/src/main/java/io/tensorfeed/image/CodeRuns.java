package io.tensorfeed.image;

/**
 * A sequential block's AC codes, several at a time. For the next few bits of data, it gives the run of codes that lie
 * wholly in them: how many bits those take with their values, and how many coefficients they pass.
 */
final class CodeRuns {
    static final int SIXTEEN_ZEROS = 0xf0;

    private static final int KNOWN_BITS = 12;

    /** More than a block has, for bits that start with no whole code. */
    private static final int NO_RUN = 64 << 8;

    private static final int ENDS_BLOCK = 1 << 7;

    private final short[] runs = new short[1 << KNOWN_BITS];

    CodeRuns(HuffmanTable table) {
        for (int start = 0; start < runs.length; start++) {
            int run = 0;
            while (bits(run) < KNOWN_BITS && !endsBlock(run) && coefficients(run) < 48) {
                int code = table.decode((start << (HuffmanTable.LONGEST_CODE - KNOWN_BITS + bits(run))) & 0xffff);
                if (code < 0 || bits(run) + (code >> 8) > KNOWN_BITS) {
                    break;
                }
                int symbol = code & 0xff;
                boolean ends = (symbol & 15) == 0 && symbol != SIXTEEN_ZEROS;
                run += (code >> 8) + (symbol & 15) + (ends ? ENDS_BLOCK : ((symbol >> 4) + 1) << 8);
            }
            runs[start] = (short) (run == 0 ? NO_RUN : run);
        }
    }

    /** The run that a window starts with, for the methods below to read. */
    int at(int window) {
        return runs[window >>> (HuffmanTable.LONGEST_CODE - KNOWN_BITS)];
    }

    static int bits(int run) {
        return run & (ENDS_BLOCK - 1);
    }

    static int coefficients(int run) {
        return run >> 8;
    }

    /** Whether its last code is the end of the block. */
    static boolean endsBlock(int run) {
        return (run & ENDS_BLOCK) != 0;
    }
}
