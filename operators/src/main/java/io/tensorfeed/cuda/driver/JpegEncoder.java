package io.tensorfeed.cuda.driver;

import io.tensorfeed.schemas.ByteSlice;
import org.jspecify.annotations.Nullable;

/** Encodes packed gray or RGB pixels on the device as baseline JPEG. For one thread. */
public interface JpegEncoder extends Resource {
    /** Encodes and waits. Returns null if the encoder does not take the image. */
    @Nullable
    ByteSlice encode(long address, int width, int height, int channels, int quality);
}
