package io.tensorfeed.cli.media;

import io.tensorfeed.cli.picture.PictureLayout;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.CodedPicture;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import io.tensorfeed.video.bitstream.ParameterSets;
import io.tensorfeed.video.bitstream.StreamFormat;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.nio.ByteBuffer;

/** Follows a stream's parameter sets, and puts them into each entry point that lacks them. */
final class InBandSets {
    private static final int H264_DELIMITER = 9;
    private static final int HEVC_DELIMITER = 35;

    /**
     * An access unit.
     *
     * @param restartsOrder whether it is an IDR picture, from which the pictures' order is counted
     * @param mayPrecede whether it may be shown before a picture that came earlier
     */
    @SuppressWarnings("ArrayRecordComponent") // Units are never compared.
    record Unit(PictureLayout layout, boolean restartsOrder, boolean mayPrecede, byte[] data) {}

    private final VideoCodec codec;
    private ParameterSets known = ParameterSets.NONE;

    /** The size is 0 by 0 until a picture has come with its parameter sets. */
    private PictureLayout layout;

    private boolean reorders = true;

    /** @param outOfBand the sets from the file's header or the SDP, in Annex B; empty if there are none */
    InBandSets(VideoCodec codec, byte[] outOfBand) {
        this.codec = codec;
        layout = new PictureLayout(Spelling.of(codec), 0, 0, null, null);
        try {
            known = AccessUnit.read(codec, ByteSlice.of(outOfBand), known).sets();
        } catch (MalformedVideoException noneOrUnreadable) {
            // The stream may still bring its own. If it does not, the job's finding says so.
        }
    }

    Unit complete(byte[] data) throws MalformedVideoException {
        AccessUnit unit = AccessUnit.read(codec, ByteSlice.of(data), known);
        known = unit.sets();
        CodedPicture picture = unit.picture();
        CodedPicture.Setup setup = picture == null ? null : picture.setup();
        byte[] whole = data;
        if (setup != null) {
            StreamFormat format = setup.format();
            layout = new PictureLayout(
                    layout.format(), format.window().width(), format.window().height(), null, null);
            reorders = format.reordering() > 0;
            if (unit.isEntryPoint() && !hasAllSets(data)) {
                whole = withSets(data, setup.parameterSets());
            }
        }
        boolean idr = picture != null && picture.kind() == CodedPicture.Kind.IDR;
        return new Unit(layout, idr, reorders && !unit.isEntryPoint(), whole);
    }

    private boolean hasAllSets(byte[] data) {
        try {
            ParameterSets own = AccessUnit.read(codec, ByteSlice.of(data), ParameterSets.NONE)
                    .sets();
            return own.bytes().length() == known.bytes().length();
        } catch (MalformedVideoException dependsOnEarlierSets) {
            return false;
        }
    }

    /** The picture's own sets go first, in the order that a decoder needs, and then any that later pictures may use. */
    private byte[] withSets(byte[] data, ByteSlice needed) {
        ByteSlice all = known.bytes();
        ByteSlice others = all.length() == needed.length() ? ByteSlice.of(new byte[0]) : all;
        int at = afterDelimiter(data);
        return ByteBuffer.allocate(data.length + needed.length() + others.length())
                .put(data, 0, at)
                .put(needed.asBuffer())
                .put(others.asBuffer())
                .put(data, at, data.length - at)
                .array();
    }

    /** A delimiter must stay first. It is a header and one byte. */
    private int afterDelimiter(byte[] data) {
        int header = 0;
        while (data[header++] == 0) {
            // The start code ends at the first byte that is not zero.
        }
        if (codec == VideoCodec.H264) {
            return (data[header] & 0x1F) == H264_DELIMITER ? header + 2 : 0;
        }
        return data[header] >> 1 == HEVC_DELIMITER ? header + 3 : 0;
    }
}
