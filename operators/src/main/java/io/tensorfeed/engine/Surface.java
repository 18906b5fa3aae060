package io.tensorfeed.engine;

import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.video.VideoPicture;

/** A frame's pixels, wherever they lie. An engine's image decoder may have a kind of its own. */
@Internal
public interface Surface {
    /** Of a raw frame or an image. */
    static Surface of(ValidFrame frame) {
        return frame instanceof ImageFrame image ? new Encoded(image) : new OnHost((RawFrame) frame);
    }

    /** Pixels in the heap. */
    record OnHost(RawFrame frame) implements Surface {}

    /** A video picture in the memory of the engine's GPU. It must stay open until its conversion is finished. */
    record OnDevice(VideoPicture picture) implements Surface {}

    /** An image, which has to be decoded before an engine can read it. */
    record Encoded(ImageFrame image) implements Surface {}
}
