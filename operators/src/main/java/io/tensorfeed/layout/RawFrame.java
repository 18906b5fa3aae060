package io.tensorfeed.layout;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Plane;
import java.util.List;

/** Pixels whose every row is proved to lie inside {@link #array}. */
public final class RawFrame implements ValidFrame {
    private final Raster raster;
    private final View picture;
    private final ByteSlice entry;
    private final List<Plane> planes;

    RawFrame(Raster raster, View picture, ByteSlice entry, List<Plane> planes) {
        this.raster = raster;
        this.picture = picture;
        this.entry = entry;
        this.planes = planes;
    }

    /** A decoded picture, whose rows and planes follow each other in {@code pixels} with nothing between them. */
    public static RawFrame tight(Raster raster, View picture, byte[] pixels) throws RejectedFrameException {
        return new RawFrame(raster, picture, ByteSlice.of(pixels), PlaneProof.prove(raster, List.of(), pixels.length));
    }

    @Override
    public View picture() {
        return picture;
    }

    public Raster raster() {
        return raster;
    }

    public byte[] array() {
        return entry.array();
    }

    /** The frame's batch entry, from whose start the planes' offsets count. */
    public ByteSlice entry() {
        return entry;
    }

    /** The planes as declared, or the tight ones where the frame declares none. */
    public List<Plane> planes() {
        return planes;
    }

    /** The index in {@link #array} of a row's first byte. */
    public int rowStart(int plane, int row) {
        Plane declared = planes.get(plane);
        return (int) (entry.offset() + declared.offset() + (long) row * declared.pitch());
    }
}
