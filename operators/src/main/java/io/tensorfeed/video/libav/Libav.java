package io.tensorfeed.video.libav;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.bytedeco.ffmpeg.global.avcodec;
import org.bytedeco.ffmpeg.global.avutil;

/** What concerns the library as a whole. */
final class Libav {
    private Libav() {}

    /** Loads the native code, and stops it from writing to stderr. */
    static void load() {
        avutil.av_log_set_level(avutil.AV_LOG_QUIET);
        avcodec.avcodec_version();
    }

    static String describe(int error) {
        byte[] text = new byte[avutil.AV_ERROR_MAX_STRING_SIZE];
        avutil.av_strerror(error, text, text.length);
        return new String(text, US_ASCII).split("\0", 2)[0];
    }
}
