package io.tensorfeed.layout;

/** How a sample is stored. The kernels know these by ordinal. */
public enum Packing {
    BYTE,
    /** The low bits of a little-endian 16-bit container. */
    LOW_BITS,
    HIGH_BITS,
    /** A stream of bits, lowest first. */
    BIT_STREAM,
    /** Two samples in three bytes, with their low nibbles in the middle one. */
    PACKED_12,
    /** Four samples in five bytes, with their low bits in the last. */
    MIPI_10,
    /** Two samples in three bytes, with their low bits in the last. */
    MIPI_12,
    /** Sixteen bits, the high byte first. */
    BIG_ENDIAN_WORD,
    /** Red, green and blue in 5, 6 and 5 bits of two bytes. A component lies at the byte that has its highest bit. */
    RGB_565
}
