package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.ByteSlice;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a picture to go before a predicted one that decoding begins at, as with intra-refresh.
 *
 * <p>A decoder makes up the references that it lacks when it sees a gap in {@code frame_num}. At 0 libavcodec sees none.
 * With no reference it then skips the whole picture without a word, refreshed blocks and all, and the recovery fails.
 */
public final class H264Primer {
    private static final int SLICE = 1;
    private static final int INTRA = 2;

    private H264Primer() {}

    /** The packet's slices with the {@code frame_num} before 0, or null if it needs no such picture before it. */
    public static @Nullable ByteSlice before(ByteSlice parameterSets, ByteSlice packet) {
        try {
            ParameterSets sets = AccessUnit.read(VideoCodec.H264, parameterSets, ParameterSets.NONE)
                    .sets();
            List<ByteSlice> slices = new ArrayList<>();
            boolean predicted = false;
            for (ByteSlice unit : AnnexB.split(packet)) {
                NalReader in = new NalReader(unit);
                if ((in.bits(8) & 0x1f) != SLICE) {
                    continue;
                }
                in.skipNumbers(1); // first_mb_in_slice
                predicted |= in.number() % 5 != INTRA;
                int id = in.number("pic_parameter_set_id", 255);
                H264Pps pps = sets.find(new ParameterSet.Name(ParameterSet.Level.PICTURE, id), H264Pps.class);
                H264Sps sps = pps == null ? null : sets.find(pps.parent(), H264Sps.class);
                int at = (int) in.position();
                if (sps == null || in.bits(sps.frameNumBits()) != 0) {
                    return null;
                }
                slices.add(withOnes(unit, at, sps.frameNumBits()));
            }
            return predicted ? AnnexB.join(slices) : null;
        } catch (MalformedVideoException e) {
            return null;
        }
    }

    private static ByteSlice withOnes(ByteSlice unit, int from, int count) throws MalformedVideoException {
        NalReader in = new NalReader(unit);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int zeros = 0;
        while (!in.isAtEnd()) {
            long start = in.position();
            int value = in.bits(8);
            for (long bit = Math.max(from, start); bit < Math.min(from + count, start + 8); bit++) {
                value |= 0x80 >> (bit - start);
            }
            if (zeros == 2 && value <= 3) {
                out.write(3); // or it could be taken for a start code
                zeros = 0;
            }
            out.write(value);
            zeros = value == 0 ? zeros + 1 : 0;
        }
        return ByteSlice.of(out.toByteArray());
    }
}
