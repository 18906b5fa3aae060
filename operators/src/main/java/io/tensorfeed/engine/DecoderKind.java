package io.tensorfeed.engine;

/** What decoded a compressed image, best first. */
public enum DecoderKind {
    NVJPEG_HARDWARE,
    NVJPEG,
    HOST
}
