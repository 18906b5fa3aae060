package io.tensorfeed.video;

/** What decodes a video stream. Both give the same samples. */
public enum VideoDecoderKind {
    NVDEC,
    SOFTWARE
}
