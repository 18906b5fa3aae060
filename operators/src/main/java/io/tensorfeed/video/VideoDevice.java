package io.tensorfeed.video;

/** A GPU to decode on, in its owner's CUDA context. That has to outlive the pool, its streams and their pictures. */
public interface VideoDevice {
    /** The same for all of one GPU's contexts, so that their decoders count against one cap. */
    int gpu();

    /** Makes the context current on the calling thread. */
    void makeCurrent();

    /** The address of the {@code CUstream} on which pictures are copied out of the decoder; 0 for the default one. */
    long stream();
}
