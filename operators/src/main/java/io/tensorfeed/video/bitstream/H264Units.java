package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.video.bitstream.CodedPicture.Fields;
import io.tensorfeed.video.bitstream.CodedPicture.Kind;
import io.tensorfeed.video.bitstream.CodedPicture.Numbering;
import io.tensorfeed.video.bitstream.CodedPicture.Setup;
import io.tensorfeed.video.bitstream.ParameterSet.Level;
import io.tensorfeed.video.bitstream.ParameterSet.Name;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the NAL units of one H.264 record. */
final class H264Units {
    private static final int SLICE = 1;
    private static final int IDR_SLICE = 5;
    private static final int SEI = 6;
    private static final int SPS = 7;
    private static final int PPS = 8;
    private static final int FILLER = 12;
    private static final int FIRST_RTP_TYPE = 24;
    private static final int LAST_RTP_TYPE = 29;
    private static final int RECOVERY_POINT_MESSAGE = 6;
    private static final int MOST_MESSAGES = 64;

    private final Set<Name> used = new LinkedHashSet<>();
    private ParameterSets sets;
    private @Nullable StreamFormat announced;
    private int recoveryFrames = -1;
    private boolean brokenLink;
    private @Nullable Kind kind;
    private boolean setsMissing;
    private @Nullable Setup setup;
    private @Nullable Numbering numbering;

    H264Units(ParameterSets known) {
        sets = known;
    }

    AccessUnit read(List<ByteSlice> units) throws MalformedVideoException {
        boolean recognised = false;
        for (ByteSlice unit : units) {
            NalReader in = new NalReader(unit);
            boolean forbidden = in.flag();
            boolean reference = in.bits(2) != 0;
            int type = in.bits(5);
            if (forbidden || (type > SLICE && type < IDR_SLICE) || (type >= FIRST_RTP_TYPE && type <= LAST_RTP_TYPE)) {
                throw AccessUnit.foreign("H.264");
            }
            recognised |= type >= SLICE && type <= FILLER;
            switch (type) {
                case SLICE, IDR_SLICE -> readSlice(in, type == IDR_SLICE, reference);
                case SEI -> readMessages(in);
                case SPS -> {
                    H264Sps sps = H264Sps.read(in);
                    announced = sps.format();
                    sets = sets.with(sps, unit);
                }
                case PPS -> sets = sets.with(H264Pps.read(in), unit);
                default -> {}
            }
        }
        if (!recognised) {
            throw AccessUnit.foreign("H.264");
        }
        return new AccessUnit(sets, announced, picture(), false);
    }

    private @Nullable CodedPicture picture() {
        if (kind == null) {
            return null;
        }
        boolean recovers = kind == Kind.RECOVERY_POINT;
        return new CodedPicture(
                kind,
                recovers ? recoveryFrames : 0,
                recovers && brokenLink,
                true,
                setsMissing ? null : setup,
                setsMissing ? null : numbering);
    }

    private void readSlice(NalReader in, boolean idr, boolean reference) throws MalformedVideoException {
        boolean first = in.number() == 0;
        int sliceType = in.number("slice_type", 9);
        Name name = new Name(Level.PICTURE, in.number("pic_parameter_set_id", 255));
        if (kind == null) {
            if (!first) {
                throw AccessUnit.partOfAPicture();
            }
            kind = idr ? Kind.IDR : recoveryFrames >= 0 ? Kind.RECOVERY_POINT : Kind.TRAILING;
        }
        H264Pps pps = sets.find(name, H264Pps.class);
        H264Sps sps = pps == null ? null : sets.find(pps.parent(), H264Sps.class);
        if (setsMissing || pps == null || sps == null) {
            setsMissing = true;
            return;
        }
        if (setup != null && !setup.format().equals(sps.format())) {
            throw AccessUnit.partOfAPicture();
        }
        if (used.add(name)) {
            setup = new Setup(sps.format(), sets.bytesFor(used));
        }
        number(new H264Slice(in, sps, pps).read(sliceType, idr, reference), first);
    }

    private void number(Numbering slice, boolean first) throws MalformedVideoException {
        if (numbering == null) {
            numbering = slice;
        } else if (first && slice.completes(numbering)) {
            Numbering counted = slice.reference() ? slice : numbering;
            numbering = new Numbering(slice.frameNum(), counted.nextFrameNum(), counted.reference(), Fields.BOTH);
        } else if (first) {
            throw AccessUnit.severalPictures();
        } else if (slice.frameNum() != numbering.frameNum()) {
            throw AccessUnit.partOfAPicture();
        }
    }

    /** Cameras put much that is malformed into these messages, and no picture depends on them. */
    private void readMessages(NalReader in) {
        try {
            for (int count = 0; count < MOST_MESSAGES && kind == null && in.hasMoreBytes(); count++) {
                long type = readSum(in);
                long bytes = readSum(in);
                if (type == RECOVERY_POINT_MESSAGE) {
                    int frames = in.number("recovery_frame_cnt", 65_535);
                    in.skip(1); // exact_match_flag
                    brokenLink = in.flag();
                    recoveryFrames = frames;
                    return;
                }
                in.skip(8 * bytes);
            }
        } catch (MalformedVideoException e) {
            return;
        }
    }

    private static long readSum(NalReader in) throws MalformedVideoException {
        long sum = 0;
        int part;
        do {
            part = in.bits(8);
            sum += part;
        } while (part == 255);
        return sum;
    }
}
