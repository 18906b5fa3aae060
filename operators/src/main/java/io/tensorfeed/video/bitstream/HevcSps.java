package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.Rect;
import io.tensorfeed.video.bitstream.StreamFormat.Chroma;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** An HEVC sequence parameter set (7.3.2.2 of the standard). */
record HevcSps(Name name, Name parent, StreamFormat format) implements ParameterSet {
    private static final int MOST_STORED = 16;
    private static final int PROFILE_BITS = 88;
    private static final int LEVEL_BITS = 8;

    /** The order in which a set of references is numbered: earlier pictures first, the nearest first on each side. */
    private static final Comparator<Long> REFERENCE_ORDER =
            Comparator.<Long, Boolean>comparing(distance -> distance > 0).thenComparing(Math::abs);

    static HevcSps read(NalReader in) throws MalformedVideoException {
        Name parent = new Name(Level.VIDEO, in.bits(4));
        int subLayers = in.bits(3);
        in.skip(1); // sps_temporal_id_nesting_flag
        int profile = readProfile(in, subLayers);
        Name name = new Name(Level.SEQUENCE, in.number("sps_seq_parameter_set_id", 15));
        Chroma chroma = Chroma.read(in);
        int width = StreamFormat.side(in.number());
        int height = StreamFormat.side(in.number());
        Rect window = StreamFormat.readWindow(in, width, height, 1 << chroma.shiftX(), 1 << chroma.shiftY());
        int bits = StreamFormat.readBits(in, chroma);
        int orderBits = 4 + in.number("log2_max_pic_order_cnt_lsb_minus4", 12);
        int stored = 0;
        int reordering = 0;
        for (int layer = in.flag() ? 0 : subLayers; layer <= subLayers; layer++) {
            stored = 1 + in.number("sps_max_dec_pic_buffering_minus1", MOST_STORED - 1);
            reordering = in.number("sps_max_num_reorder_pics", MOST_STORED - 1);
            in.skipNumbers(1); // sps_max_latency_increase_plus1
        }
        skipCodingTools(in, orderBits);
        SignalledColor color = in.flag() ? SignalledColor.read(in) : SignalledColor.UNSAID;
        return new HevcSps(
                name,
                parent,
                new StreamFormat(
                        VideoCodec.HEVC, profile, width, height, window, chroma, bits, color, reordering, stored));
    }

    private static int readProfile(NalReader in, int subLayers) throws MalformedVideoException {
        in.skip(3); // general_profile_space, general_tier_flag
        int profile = in.bits(5);
        in.skip(PROFILE_BITS - 8 + LEVEL_BITS);
        int subLayerBits = 0;
        for (int layer = 0; layer < subLayers; layer++) {
            subLayerBits += in.flag() ? PROFILE_BITS : 0;
            subLayerBits += in.flag() ? LEVEL_BITS : 0;
        }
        in.skip(subLayers == 0 ? 0 : 2 * (8 - subLayers) + subLayerBits);
        return profile;
    }

    private static void skipCodingTools(NalReader in, int orderBits) throws MalformedVideoException {
        in.skipNumbers(6); // the sizes of blocks
        boolean scales = in.flag();
        if (scales && in.flag()) {
            skipScalingLists(in);
        }
        in.skip(2); // amp_enabled_flag, sample_adaptive_offset_enabled_flag
        if (in.flag()) {
            in.skip(8); // the depths, sizes and filtering of PCM blocks
            in.skipNumbers(2);
            in.skip(1);
        }
        int referenceSets = in.number("num_short_term_ref_pic_sets", 64);
        List<Long> references = List.of();
        for (int set = 0; set < referenceSets; set++) {
            references = set > 0 && in.flag() ? readPredicted(in, references) : readListed(in);
        }
        if (in.flag()) {
            in.skip(in.number("num_long_term_ref_pics_sps", 32) * (orderBits + 1L));
        }
        in.skip(2); // sps_temporal_mvp_enabled_flag, strong_intra_smoothing_enabled_flag
    }

    private static void skipScalingLists(NalReader in) throws MalformedVideoException {
        for (int size = 0; size < 4; size++) {
            int numbers = size == 0 ? 16 : size == 1 ? 64 : 65;
            for (int list = 0; list < (size == 3 ? 2 : 6); list++) {
                in.skipNumbers(in.flag() ? numbers : 1);
            }
        }
    }

    /** A set of references, as their distances in display order. The next set's length may depend on them. */
    private static List<Long> readListed(NalReader in) throws MalformedVideoException {
        int earlier = in.number("num_negative_pics", MOST_STORED);
        int later = in.number("num_positive_pics", MOST_STORED);
        List<Long> distances = new ArrayList<>();
        long distance = 0;
        for (int count = 0; count < earlier + later; count++) {
            distance = (count == earlier ? 0 : distance) + 1 + in.number();
            in.skip(1); // used_by_curr_pic_flag
            distances.add(count < earlier ? -distance : distance);
        }
        return distances;
    }

    private static List<Long> readPredicted(NalReader in, List<Long> before) throws MalformedVideoException {
        long shift = (in.flag() ? -1 : 1) * (1 + in.number());
        List<Long> distances = new ArrayList<>();
        for (int count = 0; count <= before.size(); count++) {
            long distance = shift + (count < before.size() ? before.get(count) : 0);
            boolean used = in.flag();
            if ((used || in.flag()) && distance != 0) {
                distances.add(distance);
            }
        }
        distances.sort(REFERENCE_ORDER);
        return distances;
    }
}
