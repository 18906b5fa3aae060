package io.tensorfeed.model;

/** Gathers inputs one after another in the memory of a model's place. Only its runner's thread calls it. */
public interface BatchBuffer extends AutoCloseable {
    /** Starts a batch of this many inputs of this size each. Returns false if memory is short. */
    boolean reserve(int count, long bytesEach);

    /** Starts to copy an input to its place in the batch. One input may be copied to several. */
    void copy(int index, ModelInput input);

    /** Waits for the copies, and returns where the batch starts. */
    long address();

    @Override
    void close();
}
