package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A JPEG's structure.
 *
 * @param pieces the file as decoders get it: with no metadata, plain headers, nothing after the end marker, and the
 *     standard Huffman tables where its own are missing
 * @param irregularity what is amiss without harm to a pixel; only {@link #checkScans} finds stray bytes in coded data
 * @param checked whether the scans are known to be whole, and the pieces to have no stray bytes
 */
public record JpegFile(
        int width,
        int height,
        boolean progressive,
        JpegColor color,
        List<JpegComponent> components,
        List<JpegScan> scans,
        List<ByteSlice> pieces,
        Exif exif,
        @Nullable String irregularity,
        boolean checked)
        implements ImageFile {

    /** How many pixels across share a sample of this component; 0 where that is no whole number. */
    public int pixelsAcross(int component) {
        return ratio(component, JpegComponent::blocksAcross);
    }

    public int pixelsDown(int component) {
        return ratio(component, JpegComponent::blocksDown);
    }

    private int ratio(int component, ToIntFunction<JpegComponent> blocks) {
        int most = most(components, blocks);
        int own = blocks.applyAsInt(components.get(component));
        return most % own == 0 ? most / own : 0;
    }

    static int most(List<JpegComponent> components, ToIntFunction<JpegComponent> blocks) {
        return components.stream().mapToInt(blocks).max().orElseThrow();
    }

    public int cleanLength() {
        return pieces.stream().mapToInt(ByteSlice::length).sum();
    }

    /** How many of the {@link #cleanLength} bytes come before the first coded data. */
    public int headerLength() {
        return pieces.stream()
                .limit(scans.get(0).piece())
                .mapToInt(ByteSlice::length)
                .sum();
    }

    /** Writes the {@link #cleanLength} bytes of the pieces at {@code index}. */
    public void writeClean(ByteBuffer target, int index) {
        for (ByteSlice piece : pieces) {
            target.put(index, piece.array(), piece.offset(), piece.length());
            index += piece.length();
        }
    }

    /**
     * Walks every Huffman code. Decoders fill in what is missing without a word, so this is what finds it.
     *
     * @return a checked file, whose pieces have no stray bytes, on which decoders might disagree
     */
    public JpegFile checkScans() throws CorruptImageException {
        if (checked) {
            return this;
        }
        List<ByteSlice> trimmed = ScanCheck.check(this);
        List<ByteSlice> clean = new ArrayList<>(pieces);
        int stray = 0;
        for (int index = 0; index < scans.size(); index++) {
            JpegScan scan = scans.get(index);
            clean.set(scan.piece(), trimmed.get(index));
            stray += scan.data().length() - trimmed.get(index).length();
        }
        String found =
                irregularity == null && stray > 0 ? "has " + stray + " stray byte(s) in its coded data" : irregularity;
        return new JpegFile(
                width, height, progressive, color, components, scans, List.copyOf(clean), exif, found, true);
    }

    @Override
    public ImageSize size() {
        return new ImageSize(width, height, components.size());
    }

    @Override
    public boolean isDeep() {
        return false;
    }

    @Override
    public DecodedImage decode() throws CorruptImageException {
        return HostJpegDecoder.decode(checkScans());
    }
}
