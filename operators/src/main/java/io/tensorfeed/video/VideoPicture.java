package io.tensorfeed.video;

import io.tensorfeed.layout.HeapShortage;
import io.tensorfeed.layout.PlaneShape;
import io.tensorfeed.layout.Presentation;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.View;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.video.bitstream.StreamFormat;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A decoded picture, cut to its stream's window, that still lies where the decoder left it. It may be read and closed on
 * any thread, even after its stream is closed. Its memory is not freed until it is closed.
 */
public final class VideoPicture implements AutoCloseable {
    /** From here up, cameras mostly use BT.709. */
    private static final int HD_ROWS = 720;

    private final DecodedPlanes planes;
    private final VideoDecoderKind decoder;
    private final Rect window;
    private final Raster raster;
    private final View view;
    private final boolean entryPoint;
    private final boolean assumesMatrix;
    private Runnable whenClosed = () -> {};
    private boolean closed;

    VideoPicture(DecodedPlanes planes, StreamFormat format, Presentation presentation, boolean entryPoint)
            throws RejectedFrameException {
        this.planes = planes;
        this.decoder = planes.decoder();
        this.window = format.window();
        this.raster = presentation.raster(format, decoder == VideoDecoderKind.NVDEC);
        this.view = presentation.view(format);
        this.entryPoint = entryPoint;
        this.assumesMatrix = presentation.assumesMatrix(format);
    }

    /** {@link VideoDecoderKind#NVDEC}'s pictures are on the device, and all others on the host. */
    public VideoDecoderKind decoder() {
        return decoder;
    }

    public Raster raster() {
        return raster;
    }

    /** The frame's crop, rotation and mirror, within the raster. */
    public View view() {
        return view;
    }

    public boolean isEntryPoint() {
        return entryPoint;
    }

    /** {@code COLOR_ASSUMED}, if it applies. The listener gets it only with a generation's first such picture. */
    public Optional<Finding> colorWarning() {
        if (!assumesMatrix || raster.height() < HD_ROWS) {
            return Optional.empty();
        }
        return Optional.of(Finding.of(
                FindingCode.COLOR_ASSUMED,
                "the picture has " + raster.height() + " rows, and neither the stream nor the frame names a known"
                        + " matrix, which means bt601, but cameras of this size mostly use bt709; set colorMatrix"));
    }

    /**
     * The address of the raster's first sample in a plane, aligned only to a sample. On a device the samples are there
     * for work that is queued after this call on {@link VideoDevice#stream}, and work on another stream has to wait for
     * that one and be done before the picture is closed.
     */
    public synchronized long address(int plane) {
        requireOpen();
        return planes.address(plane) + start(planes, plane);
    }

    /** The bytes from one row of a plane to the next. */
    public synchronized int pitch(int plane) {
        requireOpen();
        return planes.pitch(plane);
    }

    /** Copies the raster to the heap, from the device if it is there. */
    public synchronized RawFrame copy() throws RejectedFrameException {
        requireOpen();
        if (decoder == VideoDecoderKind.SOFTWARE) {
            return copy(planes);
        }
        try (DecodedPlanes onHost = planes.download()) {
            return copy(onHost);
        }
    }

    /** Sets what runs once the picture is closed, on the thread that closes it. */
    public synchronized void whenClosed(Runnable action) {
        whenClosed = action;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            planes.close();
            whenClosed.run();
        }
    }

    private RawFrame copy(DecodedPlanes from) throws RejectedFrameException {
        byte[] pixels = allocate();
        int filled = 0;
        for (int plane = 0; plane < raster.planeCount(); plane++) {
            int start = start(from, plane);
            int pitch = from.pitch(plane);
            int rowBytes = raster.rowBytes(plane);
            ByteBuffer bytes = from.bytes(plane, start + (raster.rows(plane) - 1) * pitch + rowBytes);
            for (int row = 0; row < raster.rows(plane); row++) {
                bytes.get(start + row * pitch, pixels, filled, rowBytes);
                filled += rowBytes;
            }
        }
        return RawFrame.tight(raster, view, pixels);
    }

    private byte[] allocate() throws RejectedFrameException {
        int size = IntStream.range(0, raster.planeCount())
                .map(plane -> raster.rowBytes(plane) * raster.rows(plane))
                .sum();
        return HeapShortage.outlast(size, "of a decoded picture", () -> new byte[size]);
    }

    private int start(DecodedPlanes in, int plane) {
        PlaneShape shape = raster.sampling().planes().get(plane);
        return (window.y() >> shape.shiftY()) * in.pitch(plane) + shape.groupStart(window.x());
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("the picture is closed");
        }
    }
}
