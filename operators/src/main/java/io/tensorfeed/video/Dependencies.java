package io.tensorfeed.video;

import io.tensorfeed.video.bitstream.CodedPicture;
import io.tensorfeed.video.bitstream.CodedPicture.Fields;
import io.tensorfeed.video.bitstream.CodedPicture.Numbering;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows entry points and losses in decoding order, to give each new picture its {@link Lineage}. */
final class Dependencies {
    private static final int MOST_RECOVERIES = 16;

    /**
     * An H.264 recovery point that is not yet complete. It is once its recovered picture comes out of the decoder: all
     * that come out from then on need nothing before the entry point.
     *
     * @param framesLeft the reference frames to come up to the recovered picture
     * @param lastFrame the latest reference frame, which is the recovered picture once none is left
     */
    private record Recovery(long entryPoint, int framesLeft, long lastFrame) {}

    private final List<Recovery> recoveries = new ArrayList<>();
    private Lineage current = Lineage.AT_START;

    /** The anchor of the latest CRA's leading pictures, while more of them may come. */
    private long leadingAnchor = Lineage.NO_ANCHOR;

    private int nextFrameNum = Numbering.ANY;

    /** The latest packet's field, if it is the first of a pair. */
    private @Nullable Numbering firstField;

    /** The lineage that the next ordinary picture would have. */
    Lineage current() {
        return current;
    }

    /** The earliest anchor that a picture still to come may have. */
    long earliestAnchor() {
        return Math.min(current.anchor(), leadingAnchor);
    }

    /** Whether a recovery is under way that will make pictures sound again. */
    boolean isRecovering() {
        return recoveries.stream().anyMatch(recovery -> recovery.entryPoint >= current.wholeFrom());
    }

    boolean awaitsSecondField() {
        return firstField != null;
    }

    boolean isSecondField(CodedPicture picture) {
        return firstField != null
                && picture.numbering() != null
                && picture.numbering().completes(firstField);
    }

    /** What {@code frame_num} shows to be lost before this picture, or null. */
    @Nullable
    String gapBefore(CodedPicture picture) {
        Numbering numbering = picture.numbering();
        if (numbering == null
                || nextFrameNum == Numbering.ANY
                || numbering.frameNum() == nextFrameNum
                || picture.kind() == CodedPicture.Kind.IDR
                || isSecondField(picture)) {
            return null;
        }
        return "a frame was lost since the last entry point: H.264's frame_num is " + numbering.frameNum() + " where "
                + nextFrameNum + " was next";
    }

    /** Counts a packet, and returns its picture's lineage. */
    Lineage add(long index, CodedPicture picture) {
        boolean second = isSecondField(picture);
        Numbering numbering = picture.numbering();
        if (numbering != null) {
            nextFrameNum = second && !numbering.reference() ? nextFrameNum : numbering.nextFrameNum();
            firstField = second || numbering.fields() == Fields.BOTH ? null : numbering;
            if (numbering.reference() && !second) {
                recoveries.replaceAll(r -> r.framesLeft == 0 ? r : new Recovery(r.entryPoint, r.framesLeft - 1, index));
            }
        }
        if (second) {
            return current;
        }
        switch (picture.kind()) {
            case IDR -> {
                current = current.anchoredAt(index);
                leadingAnchor = index;
                recoveries.removeIf(recovery -> recovery.framesLeft > 0);
            }
            case CRA -> {
                leadingAnchor = current.anchor();
                current = current.anchoredAt(index);
            }
            case RECOVERY_POINT -> {
                if (recoveries.size() < MOST_RECOVERIES) {
                    recoveries.add(new Recovery(index, picture.recoveryFrames(), index));
                }
            }
            case OPEN_LEADING -> {
                return new Lineage(leadingAnchor, current.wholeFrom(), current.doubt());
            }
            case CLOSED_LEADING -> {}
            case TRAILING -> leadingAnchor = current.anchor();
        }
        return current;
    }

    /** Whether a picture is a CRA's leading one that needs what came before decoding began. */
    boolean isUndecodable(CodedPicture picture) {
        return picture.kind() == CodedPicture.Kind.OPEN_LEADING && leadingAnchor == Lineage.NO_ANCHOR;
    }

    void breakBefore(long index, String cause) {
        current = current.brokenBefore(index, cause);
        recoveries.removeIf(recovery -> recovery.entryPoint < index && recovery.framesLeft > 0);
    }

    /** The entry point whose recovery this picture completes as it comes out, or {@link Lineage#NO_ANCHOR}. */
    long recoveredBy(long index) {
        return recoveries.stream()
                .filter(recovery -> recovery.framesLeft == 0 && recovery.lastFrame == index)
                .mapToLong(Recovery::entryPoint)
                .max()
                .orElse(Lineage.NO_ANCHOR);
    }

    /** Whether a picture that is coming out now was decoded after a recovered picture which is still inside. */
    boolean leadsARecovery(long index) {
        return recoveries.stream().anyMatch(recovery -> recovery.framesLeft == 0 && recovery.lastFrame < index);
    }

    void completeRecovery(long entryPoint) {
        current = current.anchoredAt(entryPoint);
        leadingAnchor = current.anchor();
        recoveries.removeIf(recovery -> recovery.entryPoint <= entryPoint);
    }

    /** Gives up the recoveries that wait for a picture which will never come out. */
    void neverShown(long index) {
        recoveries.removeIf(recovery -> recovery.framesLeft == 0 && recovery.lastFrame == index);
    }

    void save(DataOutput out) throws IOException {
        current.save(out);
        out.writeLong(leadingAnchor);
        out.writeInt(nextFrameNum);
        out.writeBoolean(firstField != null);
        if (firstField != null) {
            out.writeInt(firstField.frameNum());
            out.writeInt(firstField.nextFrameNum());
            out.writeBoolean(firstField.reference());
            out.writeUTF(firstField.fields().name());
        }
        out.writeInt(recoveries.size());
        for (Recovery recovery : recoveries) {
            out.writeLong(recovery.entryPoint);
            out.writeInt(recovery.framesLeft);
            out.writeLong(recovery.lastFrame);
        }
    }

    void restore(DataInput in) throws IOException {
        current = Lineage.restore(in);
        leadingAnchor = in.readLong();
        nextFrameNum = in.readInt();
        if (in.readBoolean()) {
            firstField = new Numbering(in.readInt(), in.readInt(), in.readBoolean(), Fields.valueOf(in.readUTF()));
        }
        for (int left = in.readInt(); left > 0; left--) {
            recoveries.add(new Recovery(in.readLong(), in.readInt(), in.readLong()));
        }
    }
}
