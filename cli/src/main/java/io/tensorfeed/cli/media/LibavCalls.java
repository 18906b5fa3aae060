package io.tensorfeed.cli.media;

import static org.bytedeco.ffmpeg.global.avcodec.avcodec_get_class;
import static org.bytedeco.ffmpeg.global.avformat.avformat_get_class;
import static org.bytedeco.ffmpeg.global.avutil.AV_ERROR_MAX_STRING_SIZE;
import static org.bytedeco.ffmpeg.global.avutil.AV_OPT_SEARCH_CHILDREN;
import static org.bytedeco.ffmpeg.global.avutil.AV_OPT_SEARCH_FAKE_OBJ;
import static org.bytedeco.ffmpeg.global.avutil.av_dict_free;
import static org.bytedeco.ffmpeg.global.avutil.av_dict_set;
import static org.bytedeco.ffmpeg.global.avutil.av_opt_find;
import static org.bytedeco.ffmpeg.global.avutil.av_strerror;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.bytedeco.ffmpeg.avutil.AVClass;
import org.bytedeco.ffmpeg.avutil.AVDictionary;
import org.bytedeco.ffmpeg.global.avformat;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.PointerPointer;

/** What FFmpeg's calls have in common: options, status codes and bytes. */
final class LibavCalls {
    private LibavCalls() {}

    static void load() throws IOException {
        try {
            Loader.load(avformat.class);
        } catch (LinkageError e) {
            throw new IOException(
                    "FFmpeg's libraries cannot be loaded; they need Linux on x86-64, with glibc 2.35 and libudev.so.1",
                    e);
        }
    }

    static int withOptions(Map<String, String> options, ToIntFunction<AVDictionary> call) {
        AVDictionary dictionary = new AVDictionary(null);
        try {
            options.forEach((key, value) -> av_dict_set(dictionary, key, value, 0));
            return call.applyAsInt(dictionary);
        } finally {
            av_dict_free(dictionary);
        }
    }

    static boolean knowsOption(String name) {
        return has(avformat_get_class(), name) || has(avcodec_get_class(), name);
    }

    private static boolean has(AVClass owner, String option) {
        try (PointerPointer<AVClass> object = new PointerPointer<>(new AVClass[] {owner})) {
            return av_opt_find(object, option, null, 0, AV_OPT_SEARCH_CHILDREN | AV_OPT_SEARCH_FAKE_OBJ) != null;
        }
    }

    /** Returns the status, unless it is an error. */
    static int check(int status, String what) throws IOException {
        if (status < 0) {
            throw new IOException(what + ": " + describe(status));
        }
        return status;
    }

    static String describe(int status) {
        byte[] text = new byte[AV_ERROR_MAX_STRING_SIZE];
        av_strerror(status, text, text.length);
        return new String(text, StandardCharsets.UTF_8).trim();
    }

    static byte[] bytes(BytePointer data, int length) {
        byte[] bytes = new byte[length];
        if (length > 0) {
            data.get(bytes);
        }
        return bytes;
    }
}
