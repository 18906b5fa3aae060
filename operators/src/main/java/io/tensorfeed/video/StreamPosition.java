package io.tensorfeed.video;

import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.CodedPicture;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import io.tensorfeed.video.bitstream.ParameterSets;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** How far a stream has come in its present generation, and the parameter sets that it has sent in it. */
final class StreamPosition {
    /** After this many records of an older generation with none of the present one, the older one is taken up. */
    private static final int MOST_STALE = 100;

    private RecentRecords recent = new RecentRecords();
    private boolean blank = true;
    private long generation;
    private long sequence;
    private int staleInARow;
    private VideoCodec codec = VideoCodec.H264;
    private ParameterSets sets = ParameterSets.NONE;

    boolean isBlank() {
        return blank;
    }

    long sequence() {
        return sequence;
    }

    VideoCodec codec() {
        return codec;
    }

    boolean isOtherGeneration(VideoFrame frame) {
        return !blank && frame.frame().generation() != generation;
    }

    /** Counts a record, and says whether it is from an older producer that must not disturb the present one. */
    boolean turnsAwayAsStale(VideoFrame frame) {
        boolean stale = !blank && frame.frame().generation() < generation;
        staleInARow = stale ? staleInARow + 1 : 0;
        return stale && staleInARow <= MOST_STALE;
    }

    String staleness(VideoFrame frame) {
        return "its generation, " + frame.frame().generation() + ", is older than " + generation
                + ", which is being decoded; stop the older producer, or raise its generation";
    }

    /** Whether the frame's sequence number is not a new one. */
    boolean hasPassed(VideoFrame frame) {
        return !blank && frame.frame().sequence() <= sequence;
    }

    boolean skipsTo(VideoFrame frame) {
        return !blank && !hasPassed(frame) && frame.frame().sequence() != sequence + 1;
    }

    RecentRecords.Match compare(VideoFrame frame) {
        return recent.compare(frame);
    }

    /** Reads a record with the parameter sets so far, and changes nothing. */
    AccessUnit read(VideoFrame frame) throws MalformedVideoException {
        return AccessUnit.read(frame.codec(), frame.packet(), frame.codec() == codec ? sets : ParameterSets.NONE);
    }

    boolean isIdr(VideoFrame frame) {
        try {
            CodedPicture picture = read(frame).picture();
            return picture != null && picture.kind() == CodedPicture.Kind.IDR;
        } catch (MalformedVideoException e) {
            return false;
        }
    }

    void startCounterAgain() {
        recent = new RecentRecords();
    }

    /** Moves on to a record, of which {@code start} says whether it has an entry point or parameter sets. */
    void advance(VideoFrame frame, boolean start) {
        blank = false;
        generation = frame.frame().generation();
        sequence = frame.frame().sequence();
        recent.add(frame, start);
    }

    void adopt(VideoCodec codec, ParameterSets sets) {
        this.codec = codec;
        this.sets = sets;
    }

    void save(DataOutput out) throws IOException {
        out.writeBoolean(blank);
        out.writeLong(generation);
        out.writeLong(sequence);
        out.writeInt(staleInARow);
        out.writeUTF(codec.name());
        Saved.writeBytes(sets.bytes(), out);
        recent.save(out);
    }

    void restore(DataInput in) throws IOException {
        blank = in.readBoolean();
        generation = in.readLong();
        sequence = in.readLong();
        staleInARow = in.readInt();
        codec = VideoCodec.valueOf(in.readUTF());
        sets = Saved.readSets(codec, in).sets();
        recent.restore(in);
    }
}
