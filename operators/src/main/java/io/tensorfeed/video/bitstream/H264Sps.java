package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.Rect;
import io.tensorfeed.video.bitstream.StreamFormat.Chroma;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An H.264 sequence parameter set (7.3.2.1 of the standard). */
record H264Sps(Name name, StreamFormat format, int frameNumBits, Order order, boolean allowsGaps, boolean framesOnly)
        implements ParameterSet {

    private static final Set<Integer> PROFILES_WITH_CHROMA =
            Set.of(44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244);
    private static final Set<Integer> PROFILES_WITH_INTRA_FORM = Set.of(44, 86, 100, 110, 122, 244);
    private static final int INTRA_CONSTRAINT = 0x10;
    private static final int MOST_STORED = 16;

    /** The macroblocks that a decoder stores, for each level from the one given (table A-1). */
    private static final NavigableMap<Integer, Integer> STORED_MACROBLOCKS = new TreeMap<>(Map.ofEntries(
            Map.entry(0, 696_320),
            Map.entry(9, 396),
            Map.entry(11, 900),
            Map.entry(12, 2_376),
            Map.entry(21, 4_752),
            Map.entry(22, 8_100),
            Map.entry(31, 18_000),
            Map.entry(32, 20_480),
            Map.entry(40, 32_768),
            Map.entry(42, 34_816),
            Map.entry(50, 110_400),
            Map.entry(51, 184_320),
            Map.entry(60, 696_320)));

    /** How slices give their place in display order. With type 2 it is the order of decoding. */
    record Order(int type, int countBits, boolean hasDeltas) {
        static Order read(NalReader in) throws MalformedVideoException {
            int type = in.number("pic_order_cnt_type", 2);
            if (type == 0) {
                return new Order(type, 4 + in.number("log2_max_pic_order_cnt_lsb_minus4", 12), false);
            }
            if (type == 2) {
                return new Order(type, 0, false);
            }
            boolean hasDeltas = !in.flag();
            in.skipNumbers(2);
            in.skipNumbers(in.number("num_ref_frames_in_pic_order_cnt_cycle", 255));
            return new Order(type, 0, hasDeltas);
        }
    }

    @Override
    public @Nullable Name parent() {
        return null;
    }

    static H264Sps read(NalReader in) throws MalformedVideoException {
        int profile = in.bits(8);
        boolean intraOnly = (in.bits(8) & INTRA_CONSTRAINT) != 0 && PROFILES_WITH_INTRA_FORM.contains(profile);
        int level = in.bits(8);
        Name name = new Name(Level.SEQUENCE, in.number("seq_parameter_set_id", 31));
        Chroma chroma = Chroma.YUV420;
        int bits = 8;
        if (PROFILES_WITH_CHROMA.contains(profile)) {
            chroma = Chroma.read(in);
            bits = StreamFormat.readBits(in, chroma);
            in.skip(1); // qpprime_y_zero_transform_bypass_flag
            if (in.flag()) {
                skipScalingLists(in, chroma == Chroma.YUV444 ? 12 : 8);
            }
        }
        int frameNumBits = 4 + in.number("log2_max_frame_num_minus4", 12);
        Order order = Order.read(in);
        int references = in.number("max_num_ref_frames", MOST_STORED);
        boolean allowsGaps = in.flag();
        int width = StreamFormat.side(16 * (in.number() + 1));
        long rows = 16 * (in.number() + 1);
        boolean framesOnly = in.flag();
        int fields = framesOnly ? 1 : 2;
        int height = StreamFormat.side(rows * fields);
        in.skip(fields); // mb_adaptive_frame_field_flag, direct_8x8_inference_flag
        Rect window = StreamFormat.readWindow(in, width, height, 1 << chroma.shiftX(), fields << chroma.shiftY());
        boolean described = in.flag();
        SignalledColor color = described ? SignalledColor.read(in) : SignalledColor.UNSAID;
        Integer hint = described ? readReorderingHint(in) : null;

        int reordering;
        if (hint != null) {
            reordering = hint;
        } else if (order.type == 2 || intraOnly) {
            reordering = 0;
        } else {
            long fit = STORED_MACROBLOCKS.floorEntry(level).getValue() / ((long) width * height / 256);
            reordering = (int) Math.min(MOST_STORED, Math.max(fit, references));
        }
        int stored = Math.max(references, reordering) + 1;
        StreamFormat format = new StreamFormat(
                VideoCodec.H264, profile, width, height, window, chroma, bits, color, reordering, stored);
        return new H264Sps(name, format, frameNumBits, order, allowsGaps, framesOnly);
    }

    private static void skipScalingLists(NalReader in, int lists) throws MalformedVideoException {
        for (int list = 0; list < lists; list++) {
            int entries = !in.flag() ? 0 : list < 6 ? 16 : 64;
            long scale = 8;
            for (int entry = 0; entry < entries && scale != 0; entry++) {
                scale = (scale + in.signedNumber()) & 0xff;
            }
        }
    }

    /** Some cameras cut this part short, and decoders then take it as absent. */
    private static @Nullable Integer readReorderingHint(NalReader in) {
        try {
            if (in.flag()) {
                in.skipNumbers(2); // where chroma is sited
            }
            if (in.flag()) {
                in.skip(65); // timing
            }
            boolean nalBuffering = skipBuffering(in);
            boolean vclBuffering = skipBuffering(in);
            in.skip(nalBuffering || vclBuffering ? 2 : 1); // low_delay_hrd_flag, pic_struct_present_flag
            if (!in.flag()) {
                return null;
            }
            in.skip(1);
            in.skipNumbers(4); // bounds on sizes and motion vectors
            int reordering = in.number("max_num_reorder_frames", MOST_STORED);
            in.skipNumbers(1); // max_dec_frame_buffering
            return reordering;
        } catch (MalformedVideoException e) {
            return null;
        }
    }

    private static boolean skipBuffering(NalReader in) throws MalformedVideoException {
        if (!in.flag()) {
            return false;
        }
        int schedules = 1 + in.number("cpb_cnt_minus1", 31);
        in.skip(8);
        for (int schedule = 0; schedule < schedules; schedule++) {
            in.skipNumbers(2);
            in.skip(1);
        }
        in.skip(20);
        return true;
    }
}
