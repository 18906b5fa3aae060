package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.ByteSlice;
import org.jspecify.annotations.Nullable;

/**
 * The picture, or the single field, in an access unit.
 *
 * @param recoveryFrames how many more reference frames a recovery point needs before its pictures are right
 * @param spliced whether this entry point disowns what came before it, so that decoding has to begin again
 * @param shown false if the stream asks for it to be decoded but not shown
 * @param setup null if the stream has not sent the parameter sets that it refers to
 * @param numbering null in HEVC, and without the parameter sets
 */
public record CodedPicture(
        Kind kind,
        int recoveryFrames,
        boolean spliced,
        boolean shown,
        @Nullable Setup setup,
        @Nullable Numbering numbering) {

    /** What a picture may depend on. */
    public enum Kind {
        /** Nothing after it depends on anything before it. */
        IDR,
        /** HEVC's CRA and BLA: only its {@link #OPEN_LEADING} pictures depend on anything before it. */
        CRA,
        /** H.264: the pictures shown from the end of its recovery depend on nothing before it. */
        RECOVERY_POINT,
        /** HEVC's RASL: shown before its entry point, and dependent on the pictures before that. */
        OPEN_LEADING,
        /** HEVC's RADL: shown before its entry point, but dependent on nothing earlier. */
        CLOSED_LEADING,
        TRAILING;

        public boolean isEntryPoint() {
            return this == IDR || this == CRA || this == RECOVERY_POINT;
        }
    }

    /** How much of an interlaced frame a record holds. */
    public enum Fields {
        BOTH,
        TOP,
        BOTTOM
    }

    /**
     * What a decoder needs before it takes the picture.
     *
     * @param parameterSets in Annex B, just those that the picture refers to
     */
    public record Setup(StreamFormat format, ByteSlice parameterSets) {}

    /**
     * H.264's count of reference frames.
     *
     * @param nextFrameNum what the next frame's {@code frame_num} must be, or {@link #ANY}
     */
    public record Numbering(int frameNum, int nextFrameNum, boolean reference, Fields fields) {
        public static final int ANY = -1;

        /** Whether this is the second field of the frame that {@code first} began. */
        public boolean completes(Numbering first) {
            return fields != Fields.BOTH
                    && first.fields != Fields.BOTH
                    && fields != first.fields
                    && frameNum == first.frameNum;
        }
    }
}
