package io.tensorfeed.cli.send;

import io.tensorfeed.schemas.Frame;

/** Where the cameras' threads put their frames. */
interface FrameDestination {
    /** Returns false once there is no use in sending more. */
    boolean send(Frame frame);
}
