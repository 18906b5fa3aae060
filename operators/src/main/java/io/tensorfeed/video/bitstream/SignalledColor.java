package io.tensorfeed.video.bitstream;

/**
 * What a stream says of its colours.
 *
 * @param matrix the code that ITU-T H.273 gives it
 */
public record SignalledColor(int matrix, boolean fullRange) {
    static final SignalledColor UNSAID = new SignalledColor(2, false);

    private static final int OWN_ASPECT_RATIO = 255;

    /** Reads the start of the video usability information, which is the same in both standards. */
    static SignalledColor read(NalReader in) throws MalformedVideoException {
        if (in.flag() && in.bits(8) == OWN_ASPECT_RATIO) {
            in.skip(32);
        }
        if (in.flag()) {
            in.skip(1); // overscan_appropriate_flag
        }
        if (!in.flag()) {
            return UNSAID;
        }
        in.skip(3); // video_format
        boolean fullRange = in.flag();
        if (!in.flag()) {
            return new SignalledColor(UNSAID.matrix, fullRange);
        }
        in.skip(16); // colour_primaries, transfer_characteristics
        return new SignalledColor(in.bits(8), fullRange);
    }
}
