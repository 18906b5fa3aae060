package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.util.List;

/**
 * One pass of Huffman-coded data over some components and coefficients.
 *
 * @param blocks the blocks of one unit (MCU), in order
 * @param units how many units the scan has
 * @param restartInterval units between restart markers; {@code units} where there are no markers
 * @param refines whether a progressive scan adds a bit to coefficients that were sent before
 * @param piece the place of {@code data} among the file's pieces
 * @param unended whether the file stops here, with no marker after the data
 */
public record JpegScan(
        List<Block> blocks,
        int units,
        int restartInterval,
        int firstCoefficient,
        int lastCoefficient,
        boolean refines,
        ByteSlice data,
        int piece,
        boolean unended) {

    /** A block's component, by index, and its tables. A table that the scan does not use is empty. */
    public record Block(int component, HuffmanTable dc, HuffmanTable ac) {}

    /** The verdict on data that is not whole. */
    CorruptImageException damaged(String problem) {
        return new CorruptImageException(
                unended
                        ? "the JPEG is truncated: it has no end marker, and " + problem + "; send the whole image"
                        : "the JPEG's coded data is damaged: " + problem
                                + "; bytes were lost or changed between the encoder and here");
    }

    int intervals() {
        return (units - 1) / restartInterval + 1;
    }
}
