package io.tensorfeed.layout;

import io.tensorfeed.image.CorruptImageException;
import io.tensorfeed.image.DecodedImage;
import io.tensorfeed.image.ImageFile;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FindingCode;
import java.util.List;

/** A compressed image whose structure is whole and whose size is within the limits. Its pixels may yet be corrupt. */
public final class ImageFrame implements ValidFrame {
    private final ImageFile file;
    private final ByteSlice entry;
    private final View picture;

    ImageFrame(ImageFile file, ByteSlice entry, View picture) {
        this.file = file;
        this.entry = entry;
        this.picture = picture;
    }

    @Override
    public View picture() {
        return picture;
    }

    public ImageFile file() {
        return file;
    }

    /** The frame's batch entry, which starts with the file. */
    public ByteSlice entry() {
        return entry;
    }

    /** Decodes the image on the calling thread. */
    public RawFrame decodeOnHost() throws RejectedFrameException {
        DecodedImage image;
        try {
            image = file.decode();
        } catch (CorruptImageException e) {
            throw RejectedFrameException.corrupt(e);
        } catch (OutOfMemoryError e) {
            // A small file can ask for one huge array. Failing the task would only bring the same file back.
            throw new RejectedFrameException(
                    FindingCode.TOO_LARGE,
                    "the heap has no room to decode an image of " + file.width() + "x" + file.height()
                            + "; give the process more heap, or send smaller images");
        }
        Sampling sampling =
                switch (image.samples()) {
                    case GRAY8 -> Sampling.gray(Packing.BYTE, 8);
                    case GRAY16 -> Sampling.gray(Packing.LOW_BITS, 16);
                    case RGB -> Sampling.interleaved(Family.RGB, 3, 0, 1, 2);
                    case YCBCR -> Sampling.interleaved(Family.YUV, 3, 0, 1, 2);
                };
        Raster raster = new Raster(sampling, YuvMatrix.JPEG, file.width(), file.height());
        return new RawFrame(
                raster,
                picture,
                image.data(),
                PlaneProof.prove(raster, List.of(), image.data().length()));
    }
}
