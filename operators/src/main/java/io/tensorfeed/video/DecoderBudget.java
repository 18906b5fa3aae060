package io.tensorfeed.video;

import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.video.bitstream.StreamFormat;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the decoders of all pools that share it, and their estimated memory, against the caps. Thread-safe. */
final class DecoderBudget {
    /** The one that all of a process's pools share. */
    static final DecoderBudget PROCESS = new DecoderBudget();

    private static final long MIB = 1 << 20;

    /** One decoder's part of the budget. The GPU is null for software. */
    record Share(@Nullable Integer gpu, long bytes) {
        /** NVDEC's constants are fitted to 39 MiB for H.264 and 61 MiB for HEVC, at 1080p. */
        static Share of(StreamFormat format, @Nullable Integer gpu) {
            long pictures = format.pictureBytes() * (format.storedPictures() + 4);
            if (gpu == null) {
                // A software decoder keeps each picture's motion vectors beside it.
                return new Share(null, pictures * 3 / 2 + 2 * MIB);
            }
            return new Share(gpu, pictures + (format.codec() == VideoCodec.HEVC ? 34 : 12) * MIB);
        }
    }

    private final Map<Integer, Integer> onGpus = new HashMap<>();
    private int decoders;
    private long bytes;

    /** Takes a share, or else says which cap forbids it. */
    synchronized @Nullable String reserve(Share share, VideoSettings caps) {
        if (decoders >= caps.maxDecoders()) {
            return "the process has " + decoders + " video decoders, which is all that video.maxDecoders allows";
        }
        if (bytes + share.bytes > caps.maxDecoderBytes()) {
            return "a decoder for this stream takes about " + share.bytes + " bytes, the process's others take " + bytes
                    + ", and video.maxDecoderBytes is " + caps.maxDecoderBytes();
        }
        if (share.gpu != null && onGpus.getOrDefault(share.gpu, 0) >= caps.maxGpuDecoders()) {
            return "the GPU has the " + caps.maxGpuDecoders() + " decoders that video.maxGpuDecoders allows";
        }
        count(share, 1);
        return null;
    }

    synchronized void release(Share share) {
        count(share, -1);
    }

    private void count(Share share, int change) {
        decoders += change;
        bytes += change * share.bytes;
        if (share.gpu != null) {
            onGpus.merge(share.gpu, change, Integer::sum);
        }
    }
}
