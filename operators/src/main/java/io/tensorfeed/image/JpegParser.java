package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Reads one JPEG's structure, once. Every length is checked against the data before it is used. */
final class JpegParser {
    private static final int BASELINE = 0xc0;
    private static final int PROGRESSIVE = 0xc2;
    private static final int HUFFMAN = 0xc4;
    private static final int SCAN = 0xda;
    private static final int QUANTISATION = 0xdb;
    private static final int RESTART_INTERVAL = 0xdd;
    private static final int JFIF = 0xe0;
    private static final int EXIF = 0xe1;
    private static final int ADOBE = 0xee;
    private static final int COMMENT = 0xfe;

    /** Each scan is a pass over the image, so a small file with thousands would take minutes. */
    private static final int MAX_SCANS = 100;

    private static final int MAX_PIECES = 1024;
    private static final int MAX_BLOCKS_IN_UNIT = 10;

    private static final ByteSlice END = ByteSlice.of(new byte[] {-1, (byte) JpegSegments.END});

    private final JpegSegments segments;
    private final JpegTables tables = new JpegTables();
    private final List<JpegComponent> components = new ArrayList<>();
    private final List<JpegScan> scans = new ArrayList<>();
    private final List<ByteSlice> pieces = new ArrayList<>();
    private final BitSet componentsSent = new BitSet();

    /** For each component, a mask of the coefficients whose last bit has been sent. */
    private final long[] finished = new long[4];

    private Exif exif = Exif.UPRIGHT;
    private int width;
    private int height;
    private boolean progressive;
    private int restartInterval;
    private boolean jfif;
    private int adobeTransform = -1;

    JpegParser(ByteSlice data) {
        this.segments = new JpegSegments(data);
    }

    ImageSize readSize() throws CorruptImageException {
        segments.open();
        for (int marker = segments.advance();
                marker != JpegSegments.END && marker != SCAN;
                marker = segments.advance()) {
            if (isFrameHeader(marker)) {
                return size(segments.body());
            }
        }
        throw malformed("has no frame header");
    }

    JpegFile readFile() throws CorruptImageException {
        segments.open();
        pieces.add(segments.whole());
        boolean ended = false;
        while (!ended && !isComplete()) {
            int marker = segments.advance();
            if (marker == JpegSegments.END) {
                ended = true;
            } else if (marker == SCAN) {
                readScan(segments.body());
            } else if (isMetadata(marker)) {
                readMetadata(marker, segments.body());
            } else {
                readDefinition(marker);
                pieces.add(isFrameHeader(marker) ? plainFrameHeader() : segments.whole());
            }
            if (scans.size() > MAX_SCANS || pieces.size() > MAX_PIECES) {
                throw malformed("has more than " + MAX_SCANS + " scans or " + MAX_PIECES + " segments");
            }
        }
        pieces.add(END);
        if (components.isEmpty() || componentsSent.cardinality() < components.size()) {
            throw malformed("ends before every component has had a scan");
        }
        String irregularity = null;
        if (!ended && !reachesEnd()) {
            irregularity = "has no end marker after its last scan";
        } else if (segments.strayBytes() > 0) {
            irregularity = "has " + segments.strayBytes() + " stray byte(s) between its segments";
        }
        return new JpegFile(
                width,
                height,
                progressive,
                color(),
                List.copyOf(components),
                List.copyOf(scans),
                List.copyOf(pieces),
                exif,
                irregularity,
                false);
    }

    /** Whether the scans so far hold every bit of every coefficient, so that nothing after them can change a pixel. */
    private boolean isComplete() {
        return !components.isEmpty()
                && Arrays.stream(finished, 0, components.size()).allMatch(mask -> mask == -1);
    }

    private boolean reachesEnd() {
        try {
            int marker = segments.advance();
            while (isMetadata(marker)) {
                marker = segments.advance();
            }
            return marker == JpegSegments.END;
        } catch (CorruptImageException e) {
            return false;
        }
    }

    private static boolean isMetadata(int marker) {
        return (marker & 0xf0) == JFIF || marker == COMMENT;
    }

    private static boolean isFrameHeader(int marker) {
        return (marker & 0xf0) == BASELINE && marker != HUFFMAN && marker != 0xc8 && marker != 0xcc;
    }

    private static ImageSize size(ByteSlice header) throws CorruptImageException {
        if (header.length() < 6 || word(header, 1) == 0 || word(header, 3) == 0) {
            throw malformed("gives no size in its frame header");
        }
        return new ImageSize(word(header, 3), word(header, 1), Math.min(4, at(header, 5)));
    }

    private void readDefinition(int marker) throws CorruptImageException {
        if (marker == HUFFMAN) {
            tables.defineHuffman(segments.body());
        } else if (marker == QUANTISATION) {
            tables.defineQuantisation(segments.body());
        } else if (marker == RESTART_INTERVAL && segments.body().length() == 2) {
            restartInterval = word(segments.body(), 0);
        } else if (isFrameHeader(marker) && components.isEmpty()) {
            readFrameHeader(marker, segments.body());
        } else {
            throw malformed(String.format("has the marker FF %02X where it cannot be", marker));
        }
    }

    private void readFrameHeader(int marker, ByteSlice header) throws CorruptImageException {
        ImageSize size = size(header);
        if (marker > PROGRESSIVE || at(header, 0) != 8) {
            throw new CorruptImageException("the JPEG is of kind SOF" + (marker - BASELINE) + " with " + at(header, 0)
                    + " bits a sample; send 8-bit, Huffman-coded baseline or progressive JPEG");
        }
        int count = at(header, 5);
        if ((count != 1 && count != 3 && count != 4) || header.length() != 6 + 3 * count) {
            throw malformed("has a malformed frame header, for " + count + " components");
        }
        width = size.width();
        height = size.height();
        progressive = marker == PROGRESSIVE;
        for (int i = 6; i < header.length(); i += 3) {
            int across = at(header, i + 1) >> 4;
            int down = at(header, i + 1) & 15;
            if (across < 1 || across > 4 || down < 1 || down > 4) {
                throw malformed("has a component sampled " + across + "x" + down);
            }
            components.add(new JpegComponent(at(header, i), across, down, at(header, i + 2)));
        }
    }

    private void readMetadata(int marker, ByteSlice body) {
        if (marker == JFIF && startsWith(body, "JFIF\0")) {
            jfif = true;
        } else if (marker == EXIF && exif.equals(Exif.UPRIGHT) && startsWith(body, "Exif\0\0")) {
            exif = Exif.of(body.slice(6, body.length() - 6));
        } else if (marker == ADOBE && body.length() >= 12 && startsWith(body, "Adobe")) {
            adobeTransform = at(body, 11);
        }
    }

    private void readScan(ByteSlice header) throws CorruptImageException {
        int count = header.length() == 0 ? 0 : at(header, 0);
        if (count < 1 || count > components.size() || header.length() != 4 + 2 * count) {
            throw malformed("has a malformed scan header");
        }
        // Some cameras write zeros here in a sequential scan, where libjpeg ignores them.
        int first = progressive ? at(header, 1 + 2 * count) : 0;
        int last = progressive ? at(header, 2 + 2 * count) : 63;
        int bits = progressive ? at(header, 3 + 2 * count) : 0;
        boolean refines = bits >> 4 != 0;
        boolean badBand = first == 0 ? last != 0 : first > last || last > 63 || count != 1;
        if (progressive && (badBand || (bits & 15) > 13 || (refines && (bits & 15) != (bits >> 4) - 1))) {
            throw malformed("has an impossible progressive scan");
        }
        List<JpegScan.Block> blocks = new ArrayList<>();
        int index = -1;
        for (int i = 0; i < count; i++) {
            index = componentIndex(at(header, 1 + 2 * i), index + 1);
            JpegComponent component = components.get(index);
            tables.requireQuantisation(component.quantisationTable());
            int numbers = at(header, 2 + 2 * i);
            HuffmanTable dc = first == 0 && !refines ? tables.huffman(true, numbers >> 4, pieces) : HuffmanTable.EMPTY;
            HuffmanTable ac = last > 0 ? tables.huffman(false, numbers & 15, pieces) : HuffmanTable.EMPTY;
            int copies = count == 1 ? 1 : component.blocksAcross() * component.blocksDown();
            blocks.addAll(Collections.nCopies(copies, new JpegScan.Block(index, dc, ac)));
            if (first == 0 && !refines) {
                componentsSent.set(index);
            }
            if ((bits & 15) == 0) {
                finished[index] |= (-1L << first) & (-1L >>> (63 - last));
            }
        }
        if (blocks.size() > MAX_BLOCKS_IN_UNIT) {
            throw malformed("has " + blocks.size() + " blocks in a unit");
        }
        pieces.add(plainScanHeader(blocks));

        JpegComponent only = components.get(index);
        int units = count == 1 ? units(only.blocksAcross(), only.blocksDown()) : units(1, 1);
        int interval = restartInterval == 0 ? units : restartInterval;
        ByteSlice data = segments.codedData((units - 1) / interval);
        scans.add(new JpegScan(
                List.copyOf(blocks),
                units,
                interval,
                first,
                last,
                refines,
                data,
                pieces.size(),
                segments.isExhausted()));
        pieces.add(data);
    }

    /** A scan lists its components in the frame's order, which also tells apart those that share an id. */
    private int componentIndex(int id, int from) throws CorruptImageException {
        for (int index = from; index < components.size(); index++) {
            if (components.get(index).id() == id) {
                return index;
            }
        }
        throw malformed("has a scan of the unknown component " + id);
    }

    private int units(int across, int down) {
        int unitWidth = 8 * JpegFile.most(components, JpegComponent::blocksAcross);
        int unitHeight = 8 * JpegFile.most(components, JpegComponent::blocksDown);
        return ((width * across + unitWidth - 1) / unitWidth) * ((height * down + unitHeight - 1) / unitHeight);
    }

    /** Decided as libjpeg decides it. */
    private JpegColor color() {
        if (components.size() == 1) {
            return JpegColor.GRAY;
        }
        if (components.size() == 4) {
            return adobeTransform > 0 ? JpegColor.YCCK : JpegColor.CMYK;
        }
        boolean namedRgb = components.get(0).id() == 'R'
                && components.get(1).id() == 'G'
                && components.get(2).id() == 'B';
        return !jfif && (adobeTransform == 0 || (adobeTransform < 0 && namedRgb)) ? JpegColor.RGB : JpegColor.YCBCR;
    }

    /**
     * The current frame header, rewritten so that all decoders agree. Components are numbered from 1, since older
     * libjpeg refuses a repeated id. A single component is marked as sampled 1x1, since NVIDIA's hardware garbles it
     * otherwise.
     */
    private ByteSlice plainFrameHeader() {
        byte[] segment = segments.whole().toArray();
        for (int index = 0; index < components.size(); index++) {
            segment[10 + 3 * index] = (byte) (index + 1);
        }
        if (components.size() == 1) {
            segment[11] = 0x11;
        }
        return ByteSlice.of(segment);
    }

    /** The current scan header, with components numbered from 1 and, if it is sequential, coefficients 0 to 63. */
    private ByteSlice plainScanHeader(List<JpegScan.Block> blocks) {
        ByteBuffer segment = ByteBuffer.wrap(segments.whole().toArray()).position(5);
        blocks.stream()
                .mapToInt(JpegScan.Block::component)
                .distinct()
                .forEach(index -> segment.put((byte) (index + 1)).position(segment.position() + 1));
        if (!progressive) {
            segment.put(new byte[] {0, 63, 0});
        }
        return ByteSlice.of(segment.array());
    }

    private static boolean startsWith(ByteSlice body, String name) {
        return body.length() >= name.length()
                && body.slice(0, name.length()).equals(ByteSlice.of(name.getBytes(StandardCharsets.US_ASCII)));
    }

    private static int at(ByteSlice body, int index) {
        return body.array()[body.offset() + Objects.checkIndex(index, body.length())] & 0xff;
    }

    private static int word(ByteSlice body, int index) {
        return at(body, index) << 8 | at(body, index + 1);
    }

    private static CorruptImageException malformed(String problem) {
        return new CorruptImageException(
                "the JPEG " + problem + "; check the encoder, and that the bytes arrive unchanged");
    }
}
