package io.tensorfeed.video;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Writes and reads the tickets of the pictures that a stream holds back when it is saved. */
public interface TicketCodec<T> {
    void write(T ticket, DataOutput out) throws IOException;

    T read(DataInput in) throws IOException;
}
