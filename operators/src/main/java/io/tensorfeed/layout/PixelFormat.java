package io.tensorfeed.layout;

import io.tensorfeed.image.ImageCodec;
import java.util.List;

/** A row of the table in {@link Formats}. */
public sealed interface PixelFormat {
    String name();

    List<String> aliases();

    /** Samples at addresses that the frame's planes give. */
    record Raw(String name, List<String> aliases, Sampling sampling) implements PixelFormat {}

    /** An image file, which has no planes. */
    record Compressed(String name, List<String> aliases, ImageCodec codec) implements PixelFormat {}
}
