package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.video.bitstream.CodedPicture.Kind;
import io.tensorfeed.video.bitstream.CodedPicture.Setup;
import io.tensorfeed.video.bitstream.ParameterSet.Level;
import io.tensorfeed.video.bitstream.ParameterSet.Name;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the NAL units of one HEVC record. Only the base layer counts. */
final class HevcUnits {
    private static final int RADL = 6;
    private static final int RASL = 8;
    private static final int LAST_RASL = 9;
    private static final int BLA = 16;
    private static final int IDR = 19;
    private static final int CRA = 21;
    private static final int VPS = 32;
    private static final int SPS = 33;
    private static final int PPS = 34;
    private static final int END_OF_SEQUENCE = 36;
    private static final int END_OF_STREAM = 37;
    private static final int SUFFIX_SEI = 40;

    /** RTP's packets have types in this range, and so do H.264's parameter sets when they are read as HEVC. */
    private static final int FIRST_FOREIGN = 48;

    private static final int LAST_FOREIGN = 52;

    private record Vps(Name name) implements ParameterSet {
        @Override
        public @Nullable Name parent() {
            return null;
        }
    }

    private record Pps(Name name, Name parent, boolean flagsOutput, int extraSliceBits) implements ParameterSet {
        static Pps read(NalReader in) throws MalformedVideoException {
            Name name = new Name(Level.PICTURE, in.number("pps_pic_parameter_set_id", 63));
            Name parent = new Name(Level.SEQUENCE, in.number("pps_seq_parameter_set_id", 15));
            in.skip(1); // dependent_slice_segments_enabled_flag
            return new Pps(name, parent, in.flag(), in.bits(3));
        }
    }

    private final Set<Name> used = new LinkedHashSet<>();
    private ParameterSets sets;
    private @Nullable StreamFormat announced;
    private boolean ended;
    private int pictureType = -1;
    private boolean spliced;
    private boolean shown = true;
    private boolean setsMissing;
    private @Nullable Setup setup;

    HevcUnits(ParameterSets known) {
        sets = known;
    }

    AccessUnit read(List<ByteSlice> units) throws MalformedVideoException {
        boolean recognised = false;
        for (ByteSlice unit : units) {
            NalReader in = new NalReader(unit);
            boolean forbidden = in.flag();
            int type = in.bits(6);
            int layer = in.bits(6);
            if (forbidden || in.bits(3) == 0 || (type >= FIRST_FOREIGN && type <= LAST_FOREIGN)) {
                throw AccessUnit.foreign("HEVC");
            }
            if (layer != 0) {
                continue;
            }
            if (type <= LAST_RASL || (type >= BLA && type <= CRA)) {
                readSlice(in, type);
                recognised = true;
            } else if (type >= VPS && type <= SUFFIX_SEI) {
                readOther(in, type, unit);
                recognised = true;
            }
        }
        if (!recognised) {
            throw AccessUnit.foreign("HEVC");
        }
        CodedPicture picture =
                pictureType < 0 ? null : new CodedPicture(kind(), 0, spliced, shown, setsMissing ? null : setup, null);
        return new AccessUnit(sets, announced, picture, ended);
    }

    private Kind kind() {
        if (pictureType >= BLA) {
            return pictureType < IDR || pictureType == CRA ? Kind.CRA : Kind.IDR;
        }
        return pictureType >= RASL ? Kind.OPEN_LEADING : pictureType >= RADL ? Kind.CLOSED_LEADING : Kind.TRAILING;
    }

    private void readOther(NalReader in, int type, ByteSlice unit) throws MalformedVideoException {
        switch (type) {
            case VPS -> sets = sets.with(new Vps(new Name(Level.VIDEO, in.bits(4))), unit);
            case SPS -> {
                HevcSps sps = HevcSps.read(in);
                announced = sps.format();
                sets = sets.with(sps, unit);
            }
            case PPS -> sets = sets.with(Pps.read(in), unit);
            case END_OF_SEQUENCE, END_OF_STREAM -> ended = true;
            default -> {}
        }
    }

    private void readSlice(NalReader in, int type) throws MalformedVideoException {
        boolean first = in.flag();
        if (first && pictureType >= 0) {
            throw AccessUnit.severalPictures();
        }
        if (!first && type != pictureType) {
            throw AccessUnit.partOfAPicture();
        }
        in.skip(type >= BLA ? 1 : 0); // no_output_of_prior_pics_flag
        if (first) {
            pictureType = type;
            spliced = ended || (type >= BLA && type < IDR);
            ended = false;
        }
        Name name = new Name(Level.PICTURE, in.number("slice_pic_parameter_set_id", 63));
        Pps pps = sets.find(name, Pps.class);
        HevcSps sps = pps == null ? null : sets.find(pps.parent(), HevcSps.class);
        if (setsMissing || pps == null || sps == null || sets.find(sps.parent(), Vps.class) == null) {
            setsMissing = true;
            return;
        }
        if (setup != null && !setup.format().equals(sps.format())) {
            throw AccessUnit.partOfAPicture();
        }
        if (used.add(name)) {
            setup = new Setup(sps.format(), sets.bytesFor(used));
        }
        if (first && pps.flagsOutput()) {
            in.skip(pps.extraSliceBits());
            in.skipNumbers(1); // slice_type
            shown = in.flag();
        }
    }
}
