package io.tensorfeed.engine;

import io.tensorfeed.schemas.Internal;

/** What decoded a compressed image, best first. */
@Internal
public enum DecoderKind {
    NVJPEG_HARDWARE,
    NVJPEG,
    HOST
}
