package io.tensorfeed.layout;

import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.util.List;

/** A row of the table in {@link Formats}. */
public sealed interface PixelFormat {
    String name();

    List<String> aliases();

    /** Samples at addresses that the frame's planes give. */
    record Raw(String name, List<String> aliases, Sampling sampling) implements PixelFormat {}

    /** An image file, which has no planes. */
    record Compressed(String name, List<String> aliases, ImageCodec codec) implements PixelFormat {}

    /** An access unit of a video stream, which has no planes. */
    record Video(String name, List<String> aliases, VideoCodec codec) implements PixelFormat {}
}
