package io.tensorfeed.image;

import static io.tensorfeed.image.CodeRuns.SIXTEEN_ZEROS;

import io.tensorfeed.schemas.ByteSlice;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a JPEG's coded data is whole, by walking its Huffman codes without making a pixel: every code must
 * exist, and each restart interval must hold all of its blocks. Both backends go by this verdict.
 */
final class ScanCheck {
    /** Webcams leave spare bytes before a marker. More than these must show that they are no part of the picture. */
    private static final int STRAY_BEFORE_RESTART = 8;

    private static final int STRAY_AT_END = 64;

    /** So many long leftovers in a scan are enough to tell a camera's habit from damage. */
    private static final int LEFTOVERS_READ = 16;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final JpegScan scan;
    private final boolean progressive;
    private final boolean lastScan;
    private final ScanBits bits;
    private final byte[] bytes;

    /** For each block of a unit. Empty in a progressive scan. */
    private final CodeRuns[] runs;

    private long position;
    private long intervalEnd;
    private int unit;

    /** Progressive only: how many more blocks have no new coefficient in this scan. */
    private int emptyBlocks;

    /** How many long leftovers have been read, and how many of them were whole units. */
    private int leftovers;

    private int codedLeftovers;

    private ScanCheck(JpegFile jpeg, JpegScan scan) throws CorruptImageException {
        this.scan = scan;
        this.progressive = jpeg.progressive();
        this.lastScan =
                scan.piece() == jpeg.scans().get(jpeg.scans().size() - 1).piece();
        this.bits = ScanBits.of(scan);
        this.bytes = bits.bytes();
        Map<HuffmanTable, CodeRuns> ofTable = new HashMap<>();
        this.runs = scan.blocks().stream()
                .filter(block -> !progressive)
                .map(block -> ofTable.computeIfAbsent(block.ac(), CodeRuns::new))
                .toArray(CodeRuns[]::new);
    }

    /** Returns each scan's data without its stray bytes. */
    static List<ByteSlice> check(JpegFile jpeg) throws CorruptImageException {
        List<ByteSlice> trimmed = new ArrayList<>();
        // For each block of each component, a mask of its non-zero coefficients. Refinement scans need it.
        Map<Integer, long[]> nonZero = new HashMap<>();
        for (JpegScan scan : jpeg.scans()) {
            int component = scan.blocks().get(0).component();
            boolean hasDc = scan.firstCoefficient() == 0;
            trimmed.add(new ScanCheck(jpeg, scan)
                    .walk(hasDc ? null : nonZero.computeIfAbsent(component, key -> new long[scan.units()])));
        }
        return trimmed;
    }

    private ByteSlice walk(long @Nullable [] nonZero) throws CorruptImageException {
        int[] stops = new int[bits.intervals()];
        for (int interval = 0; interval < bits.intervals(); interval++) {
            intervalEnd = 8L * bits.end(interval);
            emptyBlocks = 0;
            for (int last = Math.min(scan.units(), unit + scan.restartInterval()); unit < last; unit++) {
                if (nonZero == null) {
                    unitFromDc();
                } else {
                    HuffmanTable table = scan.blocks().get(0).ac();
                    nonZero[unit] = scan.refines() ? refineBand(table, nonZero[unit]) : firstBand(table, nonZero[unit]);
                }
            }
            stops[interval] = (int) ((position + 7) / 8);
            checkStray(interval == bits.intervals() - 1);
            position = intervalEnd;
        }
        // Stray bytes read as whole units once in some hundred times, so one among many is chance.
        if (codedLeftovers > 0 && 2 * codedLeftovers >= leftovers) {
            throw scan.damaged("it has more units than its picture");
        }
        return Arrays.equals(stops, bits.ends()) ? scan.data() : bits.upTo(stops);
    }

    /**
     * Damage that adds units leaves the picture's own end over. That mostly has no padding before it, and it reads as
     * whole units, which stray bytes do not. A progressive scan cannot be read past its end, so only the file's may
     * have many.
     */
    private void checkStray(boolean lastInterval) throws CorruptImageException {
        boolean padded = isPadded();
        if (!padded && scan.unended() && bytes[(int) (position >>> 3)] == 0) {
            throw scan.damaged("its last codes are only zeros");
        }
        int from = (int) ((position + 7) / 8);
        int to = (int) (intervalEnd / 8);
        int at = from + (lastInterval ? STRAY_AT_END : STRAY_BEFORE_RESTART);
        while (at < to && bytes[at] == 0) {
            at++;
        }
        if (at >= to) {
            return;
        }
        if (!padded || (progressive && !(lastScan && lastInterval))) {
            throw scan.damaged((to - from) + " bytes are left over after unit " + unit + " of " + scan.units());
        }
        if (!progressive && leftovers < LEFTOVERS_READ) {
            leftovers++;
            codedLeftovers += restIsUnits() ? 1 : 0;
        }
    }

    /** An encoder fills its last byte with ones. */
    private boolean isPadded() {
        int padding = (1 << (int) (-position & 7)) - 1;
        return (bytes[(int) (position >>> 3)] & padding) == padding;
    }

    /** Whether the rest of a sequential interval is whole units and then padding. It moves the position. */
    private boolean restIsUnits() {
        try {
            while (intervalEnd - position >= Byte.SIZE || !isPadded()) {
                unitFromDc();
            }
            return true;
        } catch (CorruptImageException e) {
            return false;
        }
    }

    /** A whole sequential unit, or the DC coefficients of a progressive one. */
    private void unitFromDc() throws CorruptImageException {
        for (int index = 0; index < scan.blocks().size(); index++) {
            JpegScan.Block block = scan.blocks().get(index);
            skip(scan.refines() ? 1 : symbol(block.dc()));
            if (!progressive) {
                restOfBlock(block.ac(), runs[index]);
            }
        }
    }

    /** Takes runs of codes where they surely stay in the block, and single codes otherwise. */
    private void restOfBlock(HuffmanTable table, CodeRuns known) throws CorruptImageException {
        int k = 1;
        while (k <= scan.lastCoefficient()) {
            int run = known.at(window());
            if (k + CodeRuns.coefficients(run) <= scan.lastCoefficient()) {
                skip(CodeRuns.bits(run));
                if (CodeRuns.endsBlock(run)) {
                    return;
                }
                k += CodeRuns.coefficients(run);
                continue;
            }
            int symbol = symbol(table);
            if ((symbol & 15) == 0 && symbol != SIXTEEN_ZEROS) {
                return;
            }
            k += symbol >> 4;
            if ((symbol & 15) != 0) {
                requireInBand(k);
                skip(symbol & 15);
            }
            k++;
        }
    }

    private long firstBand(HuffmanTable table, long nonZero) throws CorruptImageException {
        for (int k = scan.firstCoefficient(); emptyBlocks == 0 && k <= scan.lastCoefficient(); k++) {
            int symbol = symbol(table);
            k += symbol >> 4;
            if ((symbol & 15) != 0) {
                requireInBand(k);
                skip(symbol & 15);
                nonZero |= 1L << k;
            } else if (symbol != SIXTEEN_ZEROS) {
                emptyBlocks = runOfBlocks(symbol >> 4);
            }
        }
        emptyBlocks = Math.max(0, emptyBlocks - 1);
        return nonZero;
    }

    /** A band of a refinement scan. Its runs count only coefficients that are still zero; each other takes one bit. */
    private long refineBand(HuffmanTable table, long nonZero) throws CorruptImageException {
        int k = scan.firstCoefficient();
        while (emptyBlocks == 0 && k <= scan.lastCoefficient()) {
            int symbol = symbol(table);
            int size = symbol & 15;
            if (size == 0 && symbol != SIXTEEN_ZEROS) {
                emptyBlocks = runOfBlocks(symbol >> 4);
                break;
            }
            if (size > 1) {
                throw impossibleCode();
            }
            skip(size);
            for (int zeros = symbol >> 4; k <= scan.lastCoefficient(); k++) {
                if ((nonZero >>> k & 1) != 0) {
                    skip(1);
                } else if (zeros-- == 0) {
                    break;
                }
            }
            if (size == 1) {
                requireInBand(k);
                nonZero |= 1L << k;
            }
            k++;
        }
        if (emptyBlocks > 0) {
            skip(Long.bitCount(nonZero & (-1L << k) & (-1L >>> (63 - scan.lastCoefficient()))));
            emptyBlocks--;
        }
        return nonZero;
    }

    private int runOfBlocks(int extraBits) throws CorruptImageException {
        int run = (1 << extraBits) + (window() >>> (16 - extraBits));
        skip(extraBits);
        return run;
    }

    private void requireInBand(int coefficient) throws CorruptImageException {
        if (coefficient > scan.lastCoefficient()) {
            throw impossibleCode();
        }
    }

    private int window() {
        return (int) ((long) LONGS.get(bytes, (int) (position >>> 3)) << (position & 7) >>> 48);
    }

    private int symbol(HuffmanTable table) throws CorruptImageException {
        int code = table.decode(window());
        if (code < 0) {
            throw impossibleCode();
        }
        skip(code >> 8);
        return code & 0xff;
    }

    private void skip(int count) throws CorruptImageException {
        position += count;
        if (position > intervalEnd) {
            throw scan.damaged("it runs out in unit " + unit + " of " + scan.units());
        }
    }

    private CorruptImageException impossibleCode() {
        return scan.damaged("unit " + unit + " of " + scan.units() + " has an impossible code");
    }
}
