package io.tensorfeed.video.bitstream;

import org.jspecify.annotations.Nullable;

/** The fields of a parameter set that are needed here. */
interface ParameterSet {
    /** The kinds of set. Each refers to one of the kind before it. */
    enum Level {
        VIDEO,
        SEQUENCE,
        PICTURE
    }

    /** A later set with the same name replaces an earlier one. */
    record Name(Level level, int id) {}

    Name name();

    /** The set that this one refers to. */
    @Nullable
    Name parent();
}
