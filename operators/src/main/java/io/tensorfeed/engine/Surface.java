package io.tensorfeed.engine;

import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.schemas.Internal;

/** A frame's pixels, ready to be converted: on the host, or on the device of the engine whose decoder made them. */
@Internal
public interface Surface {
    /** Pixels in the heap. */
    record OnHost(RawFrame frame) implements Surface {}
}
