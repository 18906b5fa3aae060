package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/** A PNG whose chunks are whole, up to and including its end chunk. Alpha, gamma and colour profiles are ignored. */
public record PngFile(ImageSize size, ByteSlice data) implements ImageFile {
    private static final long SIGNATURE = 0x89504e470d0a1a0aL;
    private static final int HEADER = 0x49484452;
    private static final int END = 0x49454e44;
    private static final int PIXELS = 0x49444154;
    private static final int PALETTE = 0x504c5445;
    private static final int EXIF = 0x65584966;
    private static final int DEPTH = 24;
    private static final int COLOR_TYPE = 25;
    private static final int INTERLACE = 28;
    private static final int HAS_COLOR = 2;
    private static final int INDEXED = 3;
    private static final int HEADER_END = 33;
    private static final int CHUNK_OVERHEAD = 12;

    /** The bit of a chunk's name that says a decoder may skip it. */
    private static final int ANCILLARY = 0x20000000;

    static ImageSize readSize(ByteSlice data) throws CorruptImageException {
        ByteBuffer bytes = data.asBuffer().order(ByteOrder.BIG_ENDIAN);
        if (data.length() < HEADER_END
                || bytes.getLong(0) != SIGNATURE
                || bytes.getInt(12) != HEADER
                || bytes.getInt(16) < 1
                || bytes.getInt(20) < 1) {
            throw new CorruptImageException(
                    "the " + data.length() + " bytes of data do not start with a PNG header; check the format");
        }
        int samples =
                switch (bytes.get(COLOR_TYPE)) {
                    case 0 -> 1;
                    case 4 -> 2;
                    case 6 -> 4;
                    default -> 3;
                };
        return new ImageSize(bytes.getInt(16), bytes.getInt(20), bytes.get(DEPTH) == 16 ? 2 * samples : samples);
    }

    /** ImageIO checks neither the chunks' sums nor that the file goes on to its end. */
    static PngFile read(ByteSlice data) throws CorruptImageException {
        ImageSize size = readSize(data);
        ByteBuffer bytes = data.asBuffer().order(ByteOrder.BIG_ENDIAN);
        CRC32 crc = new CRC32();
        int at = Long.BYTES;
        int name = 0;
        while (name != END) {
            int room = data.length() - at - CHUNK_OVERHEAD;
            int length = room < 0 ? -1 : bytes.getInt(at);
            if (length < 0 || length > room) {
                throw new CorruptImageException("the PNG is truncated: its " + data.length()
                        + " bytes stop before the end chunk; send the whole image");
            }
            name = bytes.getInt(at + 4);
            crc.reset();
            crc.update(data.array(), data.offset() + at + 4, length + 4);
            if ((name & ANCILLARY) == 0 && (int) crc.getValue() != bytes.getInt(at + 8 + length)) {
                throw new CorruptImageException("the PNG's chunk at byte " + at
                        + " fails its checksum; bytes were changed between the encoder and here");
            }
            at += CHUNK_OVERHEAD + length;
        }
        return new PngFile(size, data.slice(0, at));
    }

    @Override
    public int width() {
        return size.width();
    }

    @Override
    public int height() {
        return size.height();
    }

    @Override
    public Exif exif() {
        return chunks(EXIF).stream().findFirst().map(Exif::of).orElse(Exif.UPRIGHT);
    }

    @Override
    public boolean isDeep() {
        return isGray() && data.asBuffer().get(DEPTH) == 16;
    }

    /** The bytes of a pixel in the inflated rows, or 0 where these are interlaced or pack several pixels in a byte. */
    public int storedPixelBytes() {
        ByteBuffer bytes = data.asBuffer();
        if ((bytes.get(DEPTH) != 8 && bytes.get(DEPTH) != 16) || bytes.get(INTERLACE) != 0) {
            return 0;
        }
        return bytes.get(COLOR_TYPE) == INDEXED ? bytes.get(DEPTH) / 8 : size.bytesPerPixel();
    }

    /** The contents of the chunks that hold the compressed rows. */
    public List<ByteSlice> pixelChunks() {
        return chunks(PIXELS);
    }

    public List<ByteSlice> paletteChunks() {
        return chunks(PALETTE);
    }

    private List<ByteSlice> chunks(int name) {
        ByteBuffer bytes = data.asBuffer().order(ByteOrder.BIG_ENDIAN);
        List<ByteSlice> chunks = new ArrayList<>();
        for (int at = Long.BYTES; at < data.length(); at += CHUNK_OVERHEAD + bytes.getInt(at)) {
            if (bytes.getInt(at + 4) == name) {
                chunks.add(data.slice(at + 8, bytes.getInt(at)));
            }
        }
        return chunks;
    }

    private boolean isGray() {
        return (data.asBuffer().get(COLOR_TYPE) & HAS_COLOR) == 0;
    }

    @Override
    public DecodedImage decode() throws CorruptImageException {
        return HostReader.read("PNG", data, reader -> samplesOf(reader.read(0)));
    }

    /** Reads the raster, since {@code getRGB} would put gray through a gamma curve. */
    private DecodedImage samplesOf(BufferedImage image) {
        Raster raster = image.getRaster();
        IndexColorModel palette = image.getColorModel() instanceof IndexColorModel indexed ? indexed : null;
        int bands = raster.getNumBands();
        boolean gray = isGray();
        int bits = raster.getSampleModel().getSampleSize(0);
        int pixelBytes = gray ? (bits + 7) / 8 : 3;
        ByteBuffer out = ByteBuffer.allocate(raster.getWidth() * raster.getHeight() * pixelBytes)
                .order(ByteOrder.LITTLE_ENDIAN);
        int[] row = new int[raster.getWidth() * bands];
        for (int y = 0; y < raster.getHeight(); y++) {
            raster.getPixels(0, y, raster.getWidth(), 1, row);
            for (int at = 0; at < row.length; at += bands) {
                if (palette != null && gray) {
                    // ImageIO gives gray of under 8 bits a palette.
                    out.put((byte) palette.getRed(row[at]));
                } else if (palette != null) {
                    int rgb = palette.getRGB(row[at]);
                    out.put((byte) (rgb >> 16)).put((byte) (rgb >> 8)).put((byte) rgb);
                } else if (!gray) {
                    // Pillow and OpenCV keep the high byte of 16-bit colour.
                    int shift = bits - 8;
                    out.put((byte) (row[at] >> shift))
                            .put((byte) (row[at + 1] >> shift))
                            .put((byte) (row[at + 2] >> shift));
                } else if (bits == 16) {
                    out.putShort((short) row[at]);
                } else {
                    out.put((byte) row[at]);
                }
            }
        }
        DecodedImage.Samples grayKind = bits == 16 ? DecodedImage.Samples.GRAY16 : DecodedImage.Samples.GRAY8;
        return new DecodedImage(gray ? grayKind : DecodedImage.Samples.RGB, ByteSlice.of(out.array()), null);
    }
}
