package io.tensorfeed.cuda.jpeg;

import static io.tensorfeed.cuda.schedule.Schedule.ALIGNMENT;
import static io.tensorfeed.cuda.schedule.Schedule.align;

import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.schedule.Schedule;
import io.tensorfeed.image.ImageFile;
import io.tensorfeed.image.JpegColor;
import io.tensorfeed.image.JpegFile;
import org.jspecify.annotations.Nullable;

/**
 * Where a compressed frame's own parts go in its buffer set, after the schedule's. Pinned: the scan filter's input, then the
 * file. On the device: the filter's input, then the decoded surface, with room for whichever decoder makes it.
 *
 * @param jpeg null for an image that only the host decodes
 */
public record ImageRoom(
        @Nullable JpegFile jpeg, long hostFilter, long deviceFilter, long filterBytes, int pitch, long planeBytes) {
    private static final int PLANES = 3;

    /** A decoder may write whole units of the image, of up to this many rows. */
    private static final int UNIT_ROWS = 32;

    public static ImageRoom of(ImageFile file, Schedule schedule) {
        JpegFile jpeg = file instanceof JpegFile candidate && suitsKernels(candidate) ? candidate : null;
        int pitch = (int) align(file.width(), ALIGNMENT);
        return new ImageRoom(
                jpeg,
                schedule.hostBytes(),
                schedule.deviceBytes(),
                jpeg == null ? 0 : align(ScanFilter.bytesFor(jpeg), ALIGNMENT),
                pitch,
                pitch * align(file.height(), UNIT_ROWS));
    }

    /** The kernels read gray, and YCbCr whose two chroma planes are alike and smaller by a power of two. */
    private static boolean suitsKernels(JpegFile jpeg) {
        if (jpeg.color() != JpegColor.YCBCR) {
            return jpeg.color() == JpegColor.GRAY;
        }
        int across = jpeg.pixelsAcross(1);
        int down = jpeg.pixelsDown(1);
        return jpeg.pixelsAcross(0) == 1
                && jpeg.pixelsDown(0) == 1
                && jpeg.pixelsAcross(2) == across
                && jpeg.pixelsDown(2) == down
                && Integer.bitCount(across) == 1
                && (down == 1 || down == 2);
    }

    void writeFile(JpegFile file, FrameBuffers buffers) {
        file.writeClean(buffers.host().bytes(), (int) file());
    }

    long file() {
        return hostFilter + filterBytes;
    }

    long surface() {
        return deviceFilter + filterBytes;
    }

    public long hostBytes() {
        return file() + (jpeg == null ? 0 : jpeg.cleanLength());
    }

    public long deviceBytes() {
        return surface() + PLANES * planeBytes;
    }
}
