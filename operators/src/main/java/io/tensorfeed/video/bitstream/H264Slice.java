package io.tensorfeed.video.bitstream;

import io.tensorfeed.video.bitstream.CodedPicture.Fields;
import io.tensorfeed.video.bitstream.CodedPicture.Numbering;
import io.tensorfeed.video.bitstream.StreamFormat.Chroma;

/** Reads an H.264 slice's header (7.3.3 of the standard) from its {@code frame_num} on. */
final class H264Slice {
    private static final int P = 0;
    private static final int B = 1;
    private static final int SWITCHING_P = 3;
    private static final int MOST_COMMANDS = 100;
    private static final int END_OF_REORDERING = 3;
    private static final int FORGET_ALL = 5;

    /** How many numbers follow each command that marks reference pictures. */
    private static final int[] MARKING_ARGUMENTS = {0, 1, 1, 2, 1, 0, 1};

    private final NalReader in;
    private final H264Sps sps;
    private final H264Pps pps;

    H264Slice(NalReader in, H264Sps sps, H264Pps pps) {
        this.in = in;
        this.sps = sps;
        this.pps = pps;
    }

    Numbering read(int sliceType, boolean idr, boolean reference) throws MalformedVideoException {
        int frameNum = in.bits(sps.frameNumBits());
        Fields fields = Fields.BOTH;
        if (!sps.framesOnly() && in.flag()) {
            fields = in.flag() ? Fields.BOTTOM : Fields.TOP;
        }
        int next = frameNum;
        if (reference) {
            boolean restarts = !idr && restartsCount(sliceType % 5, fields);
            next = restarts ? 1 : (frameNum + 1) % (1 << sps.frameNumBits());
        }
        return new Numbering(frameNum, sps.allowsGaps() ? Numbering.ANY : next, reference, fields);
    }

    /** A slice can start {@code frame_num} again without being an IDR picture. It says so at its header's far end. */
    private boolean restartsCount(int type, Fields fields) throws MalformedVideoException {
        int bottomOrder = pps.ordersBottomField() && fields == Fields.BOTH ? 1 : 0;
        if (sps.order().type() == 0) {
            in.skip(sps.order().countBits());
            in.skipNumbers(bottomOrder);
        } else if (sps.order().hasDeltas()) {
            in.skipNumbers(1 + bottomOrder);
        }
        in.skipNumbers(pps.countsRedundant() ? 1 : 0);
        if (type == P || type == B || type == SWITCHING_P) {
            skipReferences(type == B);
        }
        if (!in.flag()) {
            return false;
        }
        for (int count = 0; count < MOST_COMMANDS; count++) {
            int command = in.number("memory_management_control_operation", MARKING_ARGUMENTS.length - 1);
            if (command == 0 || command == FORGET_ALL) {
                return command == FORGET_ALL;
            }
            in.skipNumbers(MARKING_ARGUMENTS[command]);
        }
        throw tooManyCommands();
    }

    private void skipReferences(boolean twoLists) throws MalformedVideoException {
        in.skip(twoLists ? 1 : 0); // direct_spatial_mv_pred_flag
        int references = pps.forwardReferences() + (twoLists ? pps.backwardReferences() : 0);
        if (in.flag()) {
            references = 1 + in.number("num_ref_idx_l0_active_minus1", 31);
            references += twoLists ? 1 + in.number("num_ref_idx_l1_active_minus1", 31) : 0;
        }
        skipReordering();
        if (twoLists) {
            skipReordering();
        }
        if (twoLists ? pps.weightsB() : pps.weightsP()) {
            skipWeights(references);
        }
    }

    private void skipReordering() throws MalformedVideoException {
        if (!in.flag()) {
            return;
        }
        for (int count = 0; count < MOST_COMMANDS; count++) {
            if (in.number("modification_of_pic_nums_idc", END_OF_REORDERING) == END_OF_REORDERING) {
                return;
            }
            in.skipNumbers(1);
        }
        throw tooManyCommands();
    }

    private void skipWeights(int references) throws MalformedVideoException {
        boolean chroma = sps.format().chroma() != Chroma.NONE;
        in.skipNumbers(chroma ? 2 : 1);
        for (int reference = 0; reference < references; reference++) {
            in.skipNumbers(in.flag() ? 2 : 0);
            in.skipNumbers(chroma && in.flag() ? 4 : 0);
        }
    }

    private static MalformedVideoException tooManyCommands() {
        return new MalformedVideoException("a slice has more than " + MOST_COMMANDS + " commands in a list");
    }
}
