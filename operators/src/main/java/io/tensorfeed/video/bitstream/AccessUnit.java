package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.ByteSlice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one record holds.
 *
 * @param sets the stream's parameter sets, now with this record's
 * @param announced what the record's last sequence parameter set says, if it has one
 * @param endsSequence whether nothing after this record may depend on it or on anything before it
 */
public record AccessUnit(
        ParameterSets sets,
        @Nullable StreamFormat announced,
        @Nullable CodedPicture picture,
        boolean endsSequence) {

    /** Takes time in proportion to the data, whatever that claims, and keeps no reference to it. */
    public static AccessUnit read(VideoCodec codec, ByteSlice data, ParameterSets known)
            throws MalformedVideoException {
        try {
            List<ByteSlice> units = AnnexB.split(data);
            return codec == VideoCodec.H264 ? new H264Units(known).read(units) : new HevcUnits(known).read(units);
        } catch (MalformedVideoException e) {
            // Tested last, since a length from 256 to 511 is also a start code.
            if (AnnexB.isLengthPrefixed(data)) {
                throw new MalformedVideoException("the data is length-prefixed, as in an MP4 file (AVCC or HVCC), and"
                        + " not Annex B; put start codes in place of the lengths, as FFmpeg's mp4toannexb filters do");
            }
            throw e;
        }
    }

    public boolean isEntryPoint() {
        return picture != null && picture.kind().isEntryPoint();
    }

    static MalformedVideoException foreign(String standard) {
        return new MalformedVideoException("the data has NAL units that are not " + standard
                + "'s, or none that is; check the format, and send whole access units, not RTP packets");
    }

    static MalformedVideoException severalPictures() {
        return new MalformedVideoException("the data has more than one picture; send each access unit as one frame");
    }

    static MalformedVideoException partOfAPicture() {
        return new MalformedVideoException(
                "the data lacks its picture's first slice, or has slices of another; send all of a picture's slices"
                        + " in one frame");
    }
}
