package io.tensorfeed.layout;

import io.tensorfeed.schemas.Rect;
import io.tensorfeed.video.bitstream.StreamFormat;
import io.tensorfeed.video.bitstream.StreamFormat.Chroma;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a video frame says about how to show its own picture, kept until that picture has been decoded. */
public record Presentation(
        @Nullable Rect crop,
        int rotation,
        boolean mirror,
        @Nullable String colorMatrix,
        @Nullable String colorRange) {

    /** By the codes of ITU-T H.273. Any other counts as not said. */
    private static final Map<Integer, YuvMatrix.Standard> STANDARDS = Map.of(
            1, YuvMatrix.Standard.BT709,
            5, YuvMatrix.Standard.BT601,
            6, YuvMatrix.Standard.BT601,
            9, YuvMatrix.Standard.BT2020);

    /** The code of a stream whose planes are green, blue and red. */
    private static final int NO_MATRIX = 0;

    /** The picture within the stream's window. */
    public View view(StreamFormat format) throws RejectedFrameException {
        Rect whole = new Rect(0, 0, format.window().width(), format.window().height());
        Validator.checkCrop(crop, whole.width(), whole.height());
        return View.of(crop == null ? whole : crop, rotation, mirror);
    }

    /**
     * The samples within the stream's window.
     *
     * @param semiPlanar whether they lie as a GPU leaves them, as in {@code nv12} or {@code p010}, and not in one plane
     *     for each component
     */
    public Raster raster(StreamFormat format, boolean semiPlanar) throws RejectedFrameException {
        YuvMatrix.Standard standard = Vocabulary.constant(
                "colorMatrix",
                colorMatrix,
                STANDARDS.getOrDefault(format.color().matrix(), YuvMatrix.Standard.BT601));
        YuvMatrix.Range range = Vocabulary.constant(
                "colorRange", colorRange, format.color().fullRange() ? YuvMatrix.Range.FULL : YuvMatrix.Range.LIMITED);
        return new Raster(
                sampling(format, semiPlanar),
                YuvMatrix.of(standard, range, format.bits()),
                format.window().width(),
                format.window().height());
    }

    /** Whether the picture is YUV, and neither the frame nor the stream names its matrix. */
    public boolean assumesMatrix(StreamFormat format) {
        return colorMatrix == null
                && format.chroma() != Chroma.NONE
                && !isRgb(format)
                && !STANDARDS.containsKey(format.color().matrix());
    }

    private boolean isRgb(StreamFormat format) {
        return colorMatrix == null
                && format.chroma() == Chroma.YUV444
                && format.color().matrix() == NO_MATRIX;
    }

    private Sampling sampling(StreamFormat format, boolean semiPlanar) {
        int bits = format.bits();
        Chroma chroma = format.chroma();
        Packing packing = bits == 8 ? Packing.BYTE : semiPlanar ? Packing.HIGH_BITS : Packing.LOW_BITS;
        if (chroma == Chroma.NONE) {
            return Sampling.gray(packing, bits);
        }
        if (semiPlanar) {
            return Sampling.semiPlanar(packing, bits, 1, chroma.shiftY(), true);
        }
        return isRgb(format)
                ? Sampling.planarRgb(packing, bits, 2, 0, 1)
                : Sampling.planar(packing, bits, chroma.shiftX(), chroma.shiftY(), true);
    }
}
