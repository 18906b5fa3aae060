package io.tensorfeed.cuda.video;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.schedule.SurfaceLayout;
import io.tensorfeed.video.VideoDevice;
import io.tensorfeed.video.VideoPicture;
import java.util.stream.IntStream;

/** A slot's GPU as its video decoders see it. They leave each picture on one stream, which the engine waits for. */
public final class DecodingDevice implements VideoDevice {
    private final Context shared;
    private final int gpu;
    private final GpuStream stream;
    private final Event decoded;

    /** It leaves {@code context} current. */
    public DecodingDevice(Context context, int gpu, Resources owner) {
        this.gpu = gpu;
        shared = context.shared();
        shared.makeCurrent();
        stream = owner.add(shared.createStream());
        decoded = owner.add(shared.createEvent(false));
        context.makeCurrent();
    }

    @Override
    public int gpu() {
        return gpu;
    }

    @Override
    public void makeCurrent() {
        shared.makeCurrent();
    }

    @Override
    public long stream() {
        return stream.address();
    }

    /** An event after which every picture that has come out so far is in place. */
    public Event picturesSoFar() {
        stream.record(decoded);
        return decoded;
    }

    /** Throws if the device has failed. */
    public void requireAlive() {
        stream.synchronize();
    }

    /** Where a picture's planes lie, for kernels that work in {@code buffer}. */
    public static SurfaceLayout layoutOf(VideoPicture picture, DeviceBuffer buffer) {
        long first = picture.address(0);
        return new SurfaceLayout(
                picture.raster(),
                first - buffer.address(),
                IntStream.range(0, picture.raster().planeCount())
                        .mapToObj(plane -> new SurfaceLayout.Placement(
                                0, Math.toIntExact(picture.address(plane) - first), picture.pitch(plane)))
                        .toList());
    }
}
