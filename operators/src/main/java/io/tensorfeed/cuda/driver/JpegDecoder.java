package io.tensorfeed.cuda.driver;

import io.tensorfeed.engine.DecoderKind;
import java.util.List;

/** Decodes JPEG into planes of Y, Cb and Cr on the device, each at its own resolution. For one thread. */
public interface JpegDecoder extends Resource {
    /** A file in pinned memory, and where its planes go: {@code planeBytes} apart, all with the same pitch. */
    record Image(HostBuffer source, int from, int length, DeviceBuffer target, int to, int planeBytes, int pitch) {}

    DecoderKind kind();

    boolean accepts(Image image);

    /** Decodes and waits. False means that one of the images, or the decoder, failed: then none is to be trusted. */
    boolean decode(List<Image> batch, GpuStream stream);
}
