package io.tensorfeed.cuda.jpeg;

import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.Kernel;
import io.tensorfeed.cuda.driver.Launch;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.image.CorruptImageException;
import io.tensorfeed.image.HuffmanTable;
import io.tensorfeed.image.JpegFile;
import io.tensorfeed.image.JpegScan;
import io.tensorfeed.image.ScanBits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The host's side of the kernel that proves a JPEG's coded data whole, far faster than {@link JpegFile#checkScans}.
 * It writes the {@code Scan} struct of {@code scan_filter.cuh}, field by field. An instance is for one thread.
 */
public final class ScanFilter {
    private static final int COMPONENTS = 3;
    private static final int MAX_BLOCKS = 10;
    private static final int TABLE_WORDS = 2 * (HuffmanTable.LONGEST_CODE + 1) + 256;
    private static final int STRUCT_BYTES = Integer.BYTES * (7 + MAX_BLOCKS + 2 * COMPONENTS * TABLE_WORDS);

    /** The kernel counts bits in 32-bit integers. */
    private static final int MAX_SCAN_BYTES = 1 << 27;

    /** The unstuffed bits of a larger scan get an array of their own. */
    private static final int MAX_KEPT_BYTES = 2 << 20;

    private byte[] unstuffed = new byte[0];

    /** The room that {@link #prepare} needs in each buffer; 0 for a JPEG that it does not take. */
    public static long bytesFor(JpegFile jpeg) {
        JpegScan scan = jpeg.scans().get(0);
        if (jpeg.checked()
                || jpeg.progressive()
                || jpeg.scans().size() > 1
                || jpeg.components().size() > COMPONENTS
                || scan.data().length() > MAX_SCAN_BYTES) {
            return 0;
        }
        return STRUCT_BYTES
                + (long) Integer.BYTES * ScanBits.mostIntervals(scan)
                + scan.data().length()
                + ScanBits.PADDING;
    }

    /** Writes the kernel's input to the buffer set, and returns its size; 0 for an image that the filter does not take. */
    public int prepare(ImageRoom room, FrameBuffers buffers) {
        JpegFile jpeg = room.jpeg();
        if (jpeg == null || room.filterBytes() == 0) {
            return 0;
        }
        JpegScan scan = jpeg.scans().get(0);
        int needed = scan.data().length() + ScanBits.PADDING;
        if (needed > unstuffed.length && needed <= MAX_KEPT_BYTES) {
            unstuffed = new byte[needed + needed / 4];
        }
        ScanBits bits;
        try {
            bits = needed <= unstuffed.length ? ScanBits.of(scan, unstuffed) : ScanBits.of(scan);
        } catch (CorruptImageException e) {
            // The host's check finds the same fault, and reports it.
            return 0;
        }
        int bitsOffset = STRUCT_BYTES + Integer.BYTES * bits.intervals();
        int size = bitsOffset + bits.length() + ScanBits.PADDING;
        ByteBuffer block =
                buffers.host().bytes().slice((int) room.hostFilter(), size).order(ByteOrder.LITTLE_ENDIAN);
        block.putInt(0).putInt(scan.blocks().size()).putInt(scan.units()).putInt(scan.restartInterval());
        block.putInt(bits.intervals()).putInt(STRUCT_BYTES).putInt(bitsOffset);
        for (int index = 0; index < MAX_BLOCKS; index++) {
            block.putInt(scan.blocks().get(index % scan.blocks().size()).component());
        }
        for (int component = 0; component < COMPONENTS; component++) {
            int wanted = component % jpeg.components().size();
            JpegScan.Block ofComponent = scan.blocks().stream()
                    .filter(each -> each.component() == wanted)
                    .findFirst()
                    .orElseThrow();
            putTable(block, ofComponent.dc());
            putTable(block, ofComponent.ac());
        }
        for (int interval = 0; interval < bits.intervals(); interval++) {
            block.putInt(bits.end(interval));
        }
        block.put(bits.bytes(), 0, bits.length() + ScanBits.PADDING);
        return size;
    }

    /** Queues the check of a prepared image. Once the stream is complete, {@link #proved} has the answer. */
    public static void start(ImageRoom room, FrameBuffers buffers, int size, GpuStream stream) {
        int onHost = (int) room.hostFilter();
        int onDevice = (int) room.deviceFilter();
        stream.upload(buffers.host(), onHost, buffers.device(), onDevice, size);
        stream.launch(new Launch(Kernel.SCAN_FILTER, onDevice, 1, 1, 1), buffers.device());
        stream.download(buffers.device(), onDevice, buffers.host(), onHost, Integer.BYTES);
    }

    public static boolean proved(ImageRoom room, FrameBuffers buffers) {
        return buffers.host().bytes().getInt((int) room.hostFilter()) == 1;
    }

    private static void putTable(ByteBuffer block, HuffmanTable table) {
        for (int length = 0; length <= HuffmanTable.LONGEST_CODE; length++) {
            block.putInt(table.limit(length));
        }
        for (int length = 0; length <= HuffmanTable.LONGEST_CODE; length++) {
            block.putInt(table.base(length));
        }
        for (int index = 0; index < 256; index++) {
            block.putInt(index < table.symbolCount() ? table.symbol(index) : 0);
        }
    }
}
