package io.tensorfeed.video.bitstream;

/** The standards that a video frame may follow. */
public enum VideoCodec {
    H264,
    HEVC
}
