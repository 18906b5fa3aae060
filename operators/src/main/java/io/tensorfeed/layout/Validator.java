package io.tensorfeed.layout;

import static io.tensorfeed.layout.RejectedFrameException.requireWithin;
import static io.tensorfeed.schemas.FindingCode.BAD_DIMENSIONS;

import io.tensorfeed.image.CorruptImageException;
import io.tensorfeed.image.ImageFile;
import io.tensorfeed.image.ImageSize;
import io.tensorfeed.image.JpegFile;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.settings.Limits;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Tests a frame for each error, in the order of {@link FindingCode}, and stops at the first. */
public final class Validator {
    /** Rejects a picture whose tensors would be too large. It is asked in {@code TOO_LARGE}'s turn. */
    @FunctionalInterface
    public interface PictureLimit {
        void check(View picture) throws RejectedFrameException;
    }

    private final Limits limits;

    public Validator(Limits limits) {
        this.limits = limits;
    }

    public ValidFrame validate(Frame frame, PictureLimit pictureLimit) throws RejectedFrameException {
        Vocabulary names = Vocabulary.of(frame);
        if (names.format() instanceof PixelFormat.Video video) {
            return validateVideo(frame, video);
        }
        return names.format() instanceof PixelFormat.Raw raw
                ? validateRaw(frame, raw.sampling(), names, pictureLimit)
                : validateImage(frame, (PixelFormat.Compressed) names.format(), pictureLimit);
    }

    private RawFrame validateRaw(Frame frame, Sampling declared, Vocabulary names, PictureLimit pictureLimit)
            throws RejectedFrameException {
        int width = frame.width();
        int height = frame.height();
        checkSides(frame, declared.family() == Family.BAYER ? 3 : 1, names.format());
        checkLimits(frame, width, height);
        checkPicture(frame, width, height, pictureLimit);
        checkPlaneCount(frame, names.format(), declared.planes().size());
        ByteSlice entry = entry(frame);
        Sampling sampling = declared;
        for (int plane = 0; plane < frame.planes().size(); plane++) {
            if (frame.planes().get(plane).pixelStride() == 2) {
                sampling = sampling.withInterleavedChroma(plane);
            }
        }
        Raster raster =
                new Raster(sampling, YuvMatrix.of(names.standard(), names.range(), sampling.bits()), width, height);
        List<Plane> planes = PlaneProof.prove(raster, frame.planes(), entry.length());
        View picture = picture(frame, width, height);
        checkChecksum(frame);
        return new RawFrame(raster, picture, entry, planes);
    }

    private ImageFrame validateImage(Frame frame, PixelFormat.Compressed format, PictureLimit pictureLimit)
            throws RejectedFrameException {
        checkSides(frame, 0, format);
        // An image with no readable header is corrupt, but that is the last error to be tested.
        ImageSize size = isEntry(frame) ? format.codec().size(entry(frame)).orElse(null) : null;
        int width = size == null ? frame.width() : size.width();
        int height = size == null ? frame.height() : size.height();
        if ((frame.width() != 0 && frame.width() != width) || (frame.height() != 0 && frame.height() != height)) {
            throw new RejectedFrameException(
                    BAD_DIMENSIONS,
                    "the frame says " + frame.width() + "x" + frame.height()
                            + ", but its " + format.name() + " header says " + width + "x" + height
                            + "; give that size, or 0 to take it from the image");
        }
        checkLimits(frame, width, height);
        if (size != null) {
            requireWithin(size.decodedBytes(), limits.maxDataBytes(), "bytes of decoded pixels", "limits.maxDataBytes");
            checkPicture(frame, width, height, pictureLimit);
        }
        checkPlaneCount(frame, format, 0);
        ByteSlice entry = entry(frame);
        if (width > 0 && height > 0) {
            checkCrop(frame.crop(), width, height);
        }
        checkChecksum(frame);
        try {
            ImageFile file = format.codec().read(entry);
            // Only its coded data tells a truncated JPEG from a whole one with no end marker.
            if (file instanceof JpegFile jpeg && jpeg.irregularity() != null) {
                file = HeapShortage.outlast(3L * entry.length(), "to check the image", () -> checkScans(jpeg));
            }
            return new ImageFrame(file, entry, picture(frame, file.width(), file.height()));
        } catch (CorruptImageException e) {
            throw RejectedFrameException.corrupt(e);
        }
    }

    private static JpegFile checkScans(JpegFile jpeg) throws RejectedFrameException {
        try {
            return jpeg.checkScans();
        } catch (CorruptImageException e) {
            throw RejectedFrameException.corrupt(e);
        }
    }

    /** The picture's size is known only from the stream, so its crop and its tensors are checked once it is decoded. */
    private VideoFrame validateVideo(Frame frame, PixelFormat.Video format) throws RejectedFrameException {
        checkSides(frame, 0, format);
        checkLimits(frame, frame.width(), frame.height());
        checkPlaneCount(frame, format, 0);
        ByteSlice entry = entry(frame);
        checkChecksum(frame);
        return new VideoFrame(frame, format.codec(), entry, limits);
    }

    private static void checkSides(Frame frame, int least, PixelFormat format) throws RejectedFrameException {
        if (frame.width() < least || frame.height() < least) {
            throw new RejectedFrameException(
                    BAD_DIMENSIONS,
                    "the frame is " + frame.width() + "x" + frame.height() + "; give each side of " + format.name()
                            + " as " + least + " or more");
        }
        Rect crop = frame.crop();
        if (crop != null && (crop.width() < 1 || crop.height() < 1)) {
            throw new RejectedFrameException(
                    BAD_DIMENSIONS,
                    "the crop is " + crop.width() + "x" + crop.height()
                            + "; give each side as 1 or more, or leave the crop out");
        }
    }

    private void checkLimits(Frame frame, int width, int height) throws RejectedFrameException {
        requireWithin(Math.max(width, height), limits.maxSide(), "pixels a side", "limits.maxSide");
        requireWithin(frame.data().length(), limits.maxDataBytes(), "bytes of data", "limits.maxDataBytes");
        requireWithin(frame.regions().size(), limits.maxRegions(), "regions", "limits.maxRegions");
        requireWithin(
                Utf8.length(frame.streamId()),
                limits.maxStreamIdBytes(),
                "bytes of stream id",
                "limits.maxStreamIdBytes");
        requireWithin(
                Utf8.length(frame.attributes()),
                limits.maxAttributeBytes(),
                "bytes of attributes",
                "limits.maxAttributeBytes");
    }

    /** A crop that leaves the frame gives no picture to measure; it is reported in its own turn. */
    private static void checkPicture(Frame frame, int width, int height, PictureLimit limit)
            throws RejectedFrameException {
        if (fits(frame.crop(), width, height)) {
            limit.check(picture(frame, width, height));
        }
    }

    private static void checkPlaneCount(Frame frame, PixelFormat format, int expected) throws RejectedFrameException {
        int count = frame.planes().size();
        if (count != 0 && count != expected) {
            throw new RejectedFrameException(Finding.of(
                            FindingCode.PLANE_COUNT,
                            format.name() + " has " + expected + " plane(s), but the frame lists " + count
                                    + "; check the format and the list of planes")
                    .withNumbers((long) expected, (long) count));
        }
    }

    private static boolean isEntry(Frame frame) {
        return frame.batchIndex() >= 0 && frame.batchIndex() < frame.batchSize();
    }

    /** As much of the frame's batch entry as the data holds. */
    private static ByteSlice entry(Frame frame) throws RejectedFrameException {
        if (!isEntry(frame)) {
            throw new RejectedFrameException(
                    FindingCode.BATCH_INDEX,
                    "batchIndex " + frame.batchIndex() + " is not an entry of a batch of " + frame.batchSize()
                            + "; count from 0, and give batchSize as 1 or more");
        }
        ByteSlice data = frame.data();
        if (frame.batchSize() == 1) {
            return data;
        }
        long stride = Math.min(frame.batchStride(), data.length());
        int start = (int) Math.min(frame.batchIndex() * stride, data.length());
        return data.slice(start, (int) Math.min(stride, data.length() - start));
    }

    private static boolean fits(@Nullable Rect crop, int width, int height) {
        return crop == null
                || (crop.x() >= 0
                        && crop.y() >= 0
                        && (long) crop.x() + crop.width() <= width
                        && (long) crop.y() + crop.height() <= height);
    }

    static void checkCrop(@Nullable Rect crop, int width, int height) throws RejectedFrameException {
        if (crop != null && !fits(crop, width, height)) {
            throw new RejectedFrameException(
                    FindingCode.CROP_OUT_OF_BOUNDS,
                    "the crop of " + crop.width() + "x" + crop.height()
                            + " at (" + crop.x() + ", " + crop.y() + ") leaves the frame of " + width + "x" + height
                            + "; give it in the stored frame, before rotation");
        }
    }

    private static View picture(Frame frame, int width, int height) throws RejectedFrameException {
        checkCrop(frame.crop(), width, height);
        return View.of(
                Objects.requireNonNullElse(frame.crop(), new Rect(0, 0, width, height)),
                frame.rotation(),
                frame.mirror());
    }

    private static void checkChecksum(Frame frame) throws RejectedFrameException {
        Long declared = frame.crc32c();
        if (declared == null) {
            return;
        }
        CRC32C crc = new CRC32C();
        crc.update(frame.data().array(), frame.data().offset(), frame.data().length());
        if (crc.getValue() != declared) {
            String advice = (int) crc.getValue() == declared
                    ? "give it unsigned"
                    : "the bytes changed on the way, or the sum is not CRC-32C (Castagnoli) of all of the data";
            throw new RejectedFrameException(Finding.of(
                            FindingCode.CHECKSUM_MISMATCH,
                            "crc32c is " + declared + ", but the data's is " + crc.getValue() + "; " + advice)
                    .withNumbers(declared, crc.getValue()));
        }
    }
}
