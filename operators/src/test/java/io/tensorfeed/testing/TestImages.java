package io.tensorfeed.testing;

import io.tensorfeed.schemas.Frame;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** JPEG and PNG files of the kinds that cameras make, whole and damaged. */
public final class TestImages {
    private static final String TREE = "javax_imageio_jpeg_image_1.0";

    private TestImages() {}

    /** Slopes, sharp edges of colour, and grain. */
    public static BufferedImage picture(int width, int height, long seed) {
        Random random = new Random(seed);
        int cell = random.nextInt(7, 40);
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                int grain = random.nextInt(12);
                int blue = (x / cell + y / cell) % 2 * 160 + 30;
                image.setRGB(x, y, (x * 200 / width + grain) << 16 | (y * 200 / height + grain) << 8 | (blue + grain));
            }
        }
        return image;
    }

    public static BufferedImage gray(BufferedImage picture) {
        BufferedImage gray = new BufferedImage(picture.getWidth(), picture.getHeight(), BufferedImage.TYPE_BYTE_GRAY);
        gray.setData(
                picture.getRaster().createChild(0, 0, picture.getWidth(), picture.getHeight(), 0, 0, new int[] {2}));
        return gray;
    }

    /** Baseline 4:2:0. */
    public static byte[] jpeg(BufferedImage image) {
        return jpeg(image, 2, 2, 0, false);
    }

    /** With this many luma blocks across and down in a unit. Sequential files use the standard Huffman tables. */
    public static byte[] jpeg(BufferedImage image, int across, int down, int restartInterval, boolean progressive) {
        return jpeg(
                image,
                tree -> {
                    IIOMetadataNode luma = node(tree, "componentSpec", 0);
                    luma.setAttribute("HsamplingFactor", "" + across);
                    luma.setAttribute("VsamplingFactor", "" + down);
                    if (restartInterval > 0) {
                        IIOMetadataNode restarts = new IIOMetadataNode("dri");
                        restarts.setAttribute("interval", "" + restartInterval);
                        tree.getLastChild()
                                .insertBefore(restarts, tree.getLastChild().getFirstChild());
                    }
                },
                progressive);
    }

    static IIOMetadataNode node(IIOMetadataNode tree, String name, int index) {
        return (IIOMetadataNode) tree.getElementsByTagName(name).item(index);
    }

    static byte[] jpeg(BufferedImage image, Consumer<IIOMetadataNode> edit, boolean progressive) {
        ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
        ImageWriteParam parameters = writer.getDefaultWriteParam();
        parameters.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        parameters.setCompressionQuality(0.85f);
        parameters.setProgressiveMode(progressive ? ImageWriteParam.MODE_DEFAULT : ImageWriteParam.MODE_DISABLED);
        IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), parameters);
        IIOMetadataNode tree = (IIOMetadataNode) metadata.getAsTree(TREE);
        edit.accept(tree);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (MemoryCacheImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            metadata.setFromTree(TREE, tree);
            writer.setOutput(out);
            writer.write(null, new IIOImage(image, null, metadata), parameters);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            writer.dispose();
        }
        return bytes.toByteArray();
    }

    public static byte[] png(BufferedImage image) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (MemoryCacheImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            ImageIO.write(image, "png", out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public static Frame.Builder frame(byte[] image) {
        return Frame.builder("camera", 0, image.length > 1 && image[1] == 'P' ? "png" : "jpeg", 0, 0)
                .data(image);
    }

    /** Replaces {@code removed} bytes at {@code at}. */
    public static byte[] splice(byte[] file, int at, int removed, byte... inserted) {
        return ByteBuffer.allocate(file.length - removed + inserted.length)
                .put(file, 0, at)
                .put(inserted)
                .put(file, at + removed, file.length - at - removed)
                .array();
    }

    /** The index of the first marker of this kind, or -1. */
    public static int find(byte[] jpeg, int marker) {
        return IntStream.range(0, jpeg.length - 1)
                .filter(at -> jpeg[at] == -1 && jpeg[at + 1] == (byte) marker)
                .findFirst()
                .orElse(-1);
    }

    /** As a UVC webcam sends it. */
    public static byte[] withoutHuffmanTables(byte[] jpeg) {
        int at = find(jpeg, 0xc4);
        return at < 0
                ? jpeg
                : withoutHuffmanTables(
                        splice(jpeg, at, 2 + ByteBuffer.wrap(jpeg).getShort(at + 2)));
    }

    /** With a whole smaller JPEG, end marker and all, in an EXIF segment. */
    public static byte[] withThumbnail(byte[] jpeg) {
        byte[] thumbnail = jpeg(picture(16, 12, 0));
        return splice(
                jpeg,
                2,
                0,
                ByteBuffer.allocate(10 + thumbnail.length)
                        .putShort((short) 0xffe1)
                        .putShort((short) (8 + thumbnail.length))
                        .put("Exif\0\0".getBytes(StandardCharsets.US_ASCII))
                        .put(thumbnail)
                        .array());
    }

    /** As after a lost packet: the end marker is there, and a fifth of what came before it is not. */
    public static byte[] withGap(byte[] jpeg) {
        int start = find(jpeg, 0xda) + 20;
        int at = (start + jpeg.length) / 2;
        while (jpeg[at - 1] == -1) {
            at++;
        }
        return splice(jpeg, at, (jpeg.length - start) / 5);
    }
}
