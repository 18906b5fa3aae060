package io.tensorfeed.video;

/** Where a suspended stream finds the packets that bring a new decoder to where the old one was. */
public enum ReplayMode {
    /** The stream keeps their offsets, and its caller reads them again. */
    OFFSETS,
    /** The stream keeps their bytes, and needs nothing from its caller. */
    PACKETS
}
