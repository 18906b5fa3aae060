package io.tensorfeed.image;

/** A component of a JPEG, with the 8x8 blocks that it has in each unit (MCU) of an interleaved scan. */
public record JpegComponent(int id, int blocksAcross, int blocksDown, int quantisationTable) {}
