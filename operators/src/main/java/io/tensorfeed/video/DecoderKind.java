package io.tensorfeed.video;

/** What decodes a video stream. Both give the same samples. */
public enum DecoderKind {
    NVDEC,
    SOFTWARE
}
