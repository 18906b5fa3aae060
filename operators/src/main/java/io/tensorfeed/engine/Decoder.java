package io.tensorfeed.engine;

/** What decoded a compressed image, best first. */
public enum Decoder {
    NVJPEG_HARDWARE,
    NVJPEG,
    HOST
}
