package io.tensorfeed.video;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * What a picture may depend on. Packets are counted from 0, the entry point that decoding began at.
 *
 * @param anchor the latest entry point before which it is known to need nothing, or {@link #NO_ANCHOR}
 * @param wholeFrom from this packet up to the picture, nothing is lost or damaged
 * @param doubt what is wrong before {@code wholeFrom}, in words for a finding
 */
record Lineage(long anchor, long wholeFrom, String doubt) {
    static final long NO_ANCHOR = -1;

    /** As {@code wholeFrom}: a decoder that has met damage may spoil any later picture, even an IDR one. */
    static final long NEVER = Long.MAX_VALUE;

    static final Lineage AT_START = new Lineage(
            NO_ANCHOR,
            0,
            "it is a leading picture of the entry point that decoding began at, or comes before that entry point's"
                    + " recovery is complete");

    /** Whether the picture is as the encoder meant it. */
    boolean isSound() {
        return anchor >= wholeFrom;
    }

    boolean hasAnchor() {
        return anchor != NO_ANCHOR;
    }

    Lineage anchoredAt(long entryPoint) {
        return entryPoint > anchor ? new Lineage(entryPoint, wholeFrom, doubt) : this;
    }

    Lineage brokenBefore(long index, String cause) {
        return index > wholeFrom ? new Lineage(anchor, index, cause) : this;
    }

    void save(DataOutput out) throws IOException {
        out.writeLong(anchor);
        out.writeLong(wholeFrom);
        out.writeUTF(doubt);
    }

    static Lineage restore(DataInput in) throws IOException {
        return new Lineage(in.readLong(), in.readLong(), in.readUTF());
    }
}
