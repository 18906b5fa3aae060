package io.tensorfeed.cuda.driver;

import java.nio.ByteBuffer;

/** Pinned host memory. */
public interface HostBuffer extends Resource {
    /** All of it, little-endian, for absolute gets and puts. Touching it after {@link #close} would crash. */
    ByteBuffer bytes();
}
