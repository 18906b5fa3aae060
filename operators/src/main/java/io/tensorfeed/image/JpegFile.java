package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * A JPEG's structure.
 *
 * @param pieces the file as decoders get it: with no metadata, plain headers, nothing after the end marker, and the
 *     standard Huffman tables where its own are missing
 */
public record JpegFile(
        int width,
        int height,
        boolean progressive,
        JpegColor color,
        List<JpegComponent> components,
        List<JpegScan> scans,
        List<ByteSlice> pieces)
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

    /** Writes the {@link #cleanLength} bytes of the pieces at {@code index}. */
    public void writeClean(ByteBuffer target, int index) {
        for (ByteSlice piece : pieces) {
            target.put(index, piece.array(), piece.offset(), piece.length());
            index += piece.length();
        }
    }

    /** Walks every Huffman code. Decoders fill in what is missing without a word, so this is what finds it. */
    public void checkScans() throws CorruptImageException {
        ScanCheck.check(this);
    }

    @Override
    public boolean isDeep() {
        return false;
    }

    @Override
    public DecodedImage decode() throws CorruptImageException {
        checkScans();
        return HostJpegDecoder.decode(this);
    }
}
