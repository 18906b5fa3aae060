package io.tensorfeed.inspect.content;

import io.tensorfeed.image.JpegFile;
import io.tensorfeed.image.JpegScan;
import io.tensorfeed.image.PngFile;
import io.tensorfeed.inspect.sampling.Spread;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.schemas.ByteSlice;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** A hash of a sample of a frame's pixels. Padding and an image's metadata have no part in it. */
public final class Fingerprint {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    private static final int SPOTS_IN_A_ROW = 2;
    private static final int CODED_SPOTS = 32;
    private static final int SPOT_BYTES = 2 * Long.BYTES;

    /** A plane or a scan up to this size is read whole, which costs no more than its sample. */
    private static final int SMALL = 8192;

    private Fingerprint() {}

    public static long of(ValidFrame frame) {
        return frame instanceof RawFrame raw ? ofPlanes(raw) : ofFile((ImageFrame) frame);
    }

    /** Reads every pixel, and so costs about as much as copying the frame. */
    public static long ofAll(RawFrame frame) {
        CRC32C crc = new CRC32C();
        for (int plane = 0; plane < frame.raster().planeCount(); plane++) {
            int rowBytes = frame.raster().rowBytes(plane);
            for (int row = 0; row < frame.raster().rows(plane); row++) {
                crc.update(frame.array(), frame.rowStart(plane, row), rowBytes);
            }
        }
        return crc.getValue();
    }

    public static boolean readsWhole(RawFrame frame, int plane) {
        int rowBytes = frame.raster().rowBytes(plane);
        return (long) frame.raster().rows(plane) * rowBytes <= SMALL || rowBytes < SPOT_BYTES;
    }

    /**
     * A one-bit hash of each of 64 spots. About half the spots that differ between two frames flip their bit. The first
     * plane must be too large to be {@link #readsWhole read whole}.
     */
    public static long bitOfEachSpot(RawFrame frame) {
        int rows = frame.raster().rows(0);
        int rowBytes = frame.raster().rowBytes(0);
        int top = frame.rowStart(0, 0);
        int pitch = frame.planes().get(0).pitch();
        long bits = 0;
        for (int spot = 0; spot < Long.SIZE; spot++) {
            long hash = withSpot(0, frame.array(), top + offsetOf(spot, rows, rowBytes, pitch));
            bits = bits << 1 | (Long.bitCount(hash) & 1);
        }
        return bits;
    }

    private static int offsetOf(int spot, int rows, int rowBytes, int pitch) {
        return Spread.down(spot / SPOTS_IN_A_ROW, rows) * pitch + Spread.across(spot, rowBytes - SPOT_BYTES + 1);
    }

    private static long withSpot(long hash, byte[] data, int at) {
        return mix(mix(hash, (long) LONGS.get(data, at)), (long) LONGS.get(data, at + Long.BYTES));
    }

    private static long ofPlanes(RawFrame frame) {
        byte[] data = frame.array();
        long hash = mix(frame.raster().width(), frame.raster().height());
        for (int plane = 0; plane < frame.raster().planeCount(); plane++) {
            int rows = frame.raster().rows(plane);
            int rowBytes = frame.raster().rowBytes(plane);
            int top = frame.rowStart(plane, 0);
            int pitch = frame.planes().get(plane).pitch();
            if (readsWhole(frame, plane)) {
                for (int row = 0; row < rows; row++) {
                    hash = run(hash, data, top + row * pitch, rowBytes);
                }
                continue;
            }
            int spots = SPOTS_IN_A_ROW * Spread.sampledRows(plane);
            for (int spot = 0; spot < spots; spot++) {
                // The loop is kept short, so that the processor overlaps the cache misses of many spots.
                hash = withSpot(hash, data, top + offsetOf(spot, rows, rowBytes, pitch));
            }
        }
        return hash;
    }

    private static long ofFile(ImageFrame frame) {
        long hash = mix(frame.file().width(), frame.file().height());
        if (frame.file() instanceof JpegFile jpeg) {
            for (JpegScan scan : jpeg.scans()) {
                hash = ofCoded(hash, scan.data());
            }
            return hash;
        }
        PngFile png = (PngFile) frame.file();
        for (ByteSlice chunk : png.paletteChunks()) {
            hash = withChecksum(hash, chunk);
        }
        for (ByteSlice chunk : png.pixelChunks()) {
            hash = withChecksum(hash, chunk);
        }
        return hash;
    }

    /** A PNG's chunk is followed by its CRC, which validation has checked. */
    private static long withChecksum(long hash, ByteSlice chunk) {
        return run(hash, chunk.array(), chunk.offset() + chunk.length(), Integer.BYTES);
    }

    /** A change in coded pixels nearly always moves all the bits after it, so few spots are enough. */
    private static long ofCoded(long seed, ByteSlice coded) {
        long hash = mix(seed, coded.length());
        if (coded.length() <= SMALL) {
            return run(hash, coded.array(), coded.offset(), coded.length());
        }
        for (long spot = 1; spot <= CODED_SPOTS; spot++) {
            int at = (int) (spot * (coded.length() - SPOT_BYTES) / CODED_SPOTS);
            hash = run(hash, coded.array(), coded.offset() + at, SPOT_BYTES);
        }
        return hash;
    }

    private static long run(long seed, byte[] data, int from, int length) {
        long hash = seed;
        int done = 0;
        for (; done + Long.BYTES <= length; done += Long.BYTES) {
            hash = mix(hash, (long) LONGS.get(data, from + done));
        }
        for (; done < length; done++) {
            hash = mix(hash, data[from + done]);
        }
        return hash;
    }

    private static long mix(long hash, long value) {
        return Long.rotateLeft((hash ^ value) * MIXER, 29);
    }
}
