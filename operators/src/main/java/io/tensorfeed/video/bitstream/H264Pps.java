package io.tensorfeed.video.bitstream;

/**
 * An H.264 picture parameter set (7.3.2.2 of the standard), as far as it shapes a slice's header.
 *
 * @param forwardReferences the length of a slice's first list of references, unless it gives its own
 * @param backwardReferences likewise of its second list
 */
record H264Pps(
        Name name,
        Name parent,
        boolean ordersBottomField,
        int forwardReferences,
        int backwardReferences,
        boolean weightsP,
        boolean weightsB,
        boolean countsRedundant)
        implements ParameterSet {

    static H264Pps read(NalReader in) throws MalformedVideoException {
        Name name = new Name(Level.PICTURE, in.number("pic_parameter_set_id", 255));
        Name parent = new Name(Level.SEQUENCE, in.number("seq_parameter_set_id", 31));
        in.skip(1); // entropy_coding_mode_flag
        boolean ordersBottomField = in.flag();
        if (in.number() != 0) {
            throw new MalformedVideoException("the stream has slice groups, which are not supported");
        }
        int forward = 1 + in.number("num_ref_idx_l0_default_active_minus1", 31);
        int backward = 1 + in.number("num_ref_idx_l1_default_active_minus1", 31);
        boolean weightsP = in.flag();
        boolean weightsB = in.bits(2) == 1;
        in.skipNumbers(3); // quantisers
        in.skip(2); // deblocking_filter_control_present_flag, constrained_intra_pred_flag
        return new H264Pps(name, parent, ordersBottomField, forward, backward, weightsP, weightsB, in.flag());
    }
}
