package io.tensorfeed.video;

import io.tensorfeed.layout.RejectedFrameException;
import java.nio.ByteBuffer;

/** A whole coded picture, in its decoder's memory. It may outlive that decoder, and be closed on any thread. */
public interface DecodedPlanes extends AutoCloseable {
    /** NVDEC's planes are on the device, and semi-planar. */
    VideoDecoderKind decoder();

    long address(int plane);

    int pitch(int plane);

    /** The start of a plane that is on the host. The buffer is valid until these planes are closed. */
    ByteBuffer bytes(int plane, int length);

    /** A copy on the host of planes that are on the device. */
    DecodedPlanes download() throws RejectedFrameException;

    @Override
    void close();
}
