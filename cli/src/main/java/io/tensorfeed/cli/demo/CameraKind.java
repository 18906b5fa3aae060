package io.tensorfeed.cli.demo;

import static io.tensorfeed.cli.demo.Scene.blue;
import static io.tensorfeed.cli.demo.Scene.green;
import static io.tensorfeed.cli.demo.Scene.red;

import io.tensorfeed.cli.images.Images;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.util.Arrays;

/** A kind of camera: how it stores a scene in bytes. It shares no code with the job, so that it can check it. */
enum CameraKind {
    DOCK("nv12", 1920, 1080, 2048, "pitch 2048, chroma at row 1088", ProducerFault.PADDING_NOT_DECLARED),
    GATE("bgr24", 801, 601, 2404, "bottom-up, pitch -2404", ProducerFault.BIT_FLIPPED),
    PHONE("i420", 960, 540, 960, "tightly packed, rotated by 90", ProducerFault.BUFFER_CUT_SHORT),
    WEBCAM("yuyv", 640, 480, 1344, "pitch 1344", ProducerFault.PITCH_IN_PIXELS),
    BELT("gray8", 1000, 750, 1024, "pitch 1024", ProducerFault.JSON_FOR_AVRO),
    YARD("jpeg", 1280, 720, 0, "baseline, 4:2:0", ProducerFault.JPEG_TRUNCATED),
    LOBBY("h264", 1280, 720, 0, "a keyframe, then P-frames", ProducerFault.LENGTH_FOR_START_CODE),
    STREET("hevc", 960, 540, 0, "a keyframe, then P-frames", ProducerFault.BIT_FLIPPED);

    /** The scenes that the clips show. */
    private static final int LOBBY_SCENE = 6;

    private static final int STREET_SCENE = 7;

    /** The value of padding bytes, chosen so that a tensor made from them is visibly wrong. */
    private static final byte PADDING = (byte) 0xEE;

    private static final int ROW_ALIGNMENT = 16;

    /** The mistake that the first camera of this kind makes once. */
    final ProducerFault fault;

    private final String format;
    private final int width;
    private final int height;
    private final int pitch;
    private final String storage;

    CameraKind(String format, int width, int height, int pitch, String storage, ProducerFault fault) {
        this.fault = fault;
        this.format = format;
        this.width = width;
        this.height = height;
        this.pitch = pitch;
        this.storage = storage;
    }

    String describe() {
        return format + " " + width + "x" + height + ", " + storage;
    }

    boolean isVideo() {
        return this == LOBBY || this == STREET;
    }

    /** The upright picture. All video cameras of a kind play the same clip. */
    Scene scene(int camera, long sequence) {
        if (isVideo()) {
            return Scene.of(this == LOBBY ? LOBBY_SCENE : STREET_SCENE, sequence % Clip.PICTURES, width, height, false);
        }
        return this == PHONE
                ? Scene.of(camera, sequence, height, width, false)
                : Scene.of(camera, sequence, width, height, this == BELT);
    }

    Frame.Builder capture(String streamId, long sequence, Scene scene) {
        Frame.Builder frame = Frame.builder(streamId, sequence, format, width, height);
        return switch (this) {
            case DOCK -> nv12(frame, scene);
            case GATE -> bgrBottomUp(frame, scene);
            case PHONE -> i420OnItsSide(frame, scene);
            case WEBCAM -> yuyv(frame, scene);
            case BELT -> gray(frame, scene);
            case YARD -> jpeg(frame, scene);
            case LOBBY, STREET -> frame.data(Clip.packet(format, sequence).data());
        };
    }

    private Frame.Builder nv12(Frame.Builder frame, Scene scene) {
        int chroma = pitch * ((height + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT);
        byte[] data = padded(chroma + pitch * height / 2);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                int rgb = scene.rgb(x, y);
                data[y * pitch + x] = luma(rgb);
                if (y % 2 == 0) {
                    data[chroma + y / 2 * pitch + x] = x % 2 == 0 ? chromaU(rgb) : chromaV(scene.rgb(x - 1, y));
                }
            }
        }
        return frame.planes(new Plane(0, pitch), new Plane(chroma, pitch))
                .colorMatrix("bt601")
                .data(data);
    }

    private Frame.Builder bgrBottomUp(Frame.Builder frame, Scene scene) {
        byte[] data = padded(pitch * height);
        for (int y = 0; y < height; y++) {
            int at = (height - 1 - y) * pitch;
            for (int x = 0; x < width; x++) {
                int rgb = scene.rgb(x, y);
                data[at++] = (byte) blue(rgb);
                data[at++] = (byte) green(rgb);
                data[at++] = (byte) red(rgb);
            }
        }
        return frame.planes(new Plane((height - 1L) * pitch, -pitch)).data(data);
    }

    private Frame.Builder i420OnItsSide(Frame.Builder frame, Scene scene) {
        int lumaBytes = width * height;
        byte[] data = new byte[lumaBytes * 3 / 2];
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                // A quarter turn clockwise takes the stored pixel (x, y) here.
                int rgb = scene.rgb(height - 1 - y, x);
                data[y * width + x] = luma(rgb);
                if (x % 2 == 0 && y % 2 == 0) {
                    int at = lumaBytes + y / 2 * (width / 2) + x / 2;
                    data[at] = chromaU(rgb);
                    data[at + lumaBytes / 4] = chromaV(rgb);
                }
            }
        }
        return frame.rotation(90).data(data);
    }

    private Frame.Builder yuyv(Frame.Builder frame, Scene scene) {
        byte[] data = padded(pitch * height);
        for (int y = 0; y < height; y++) {
            int at = y * pitch;
            for (int x = 0; x < width; x += 2) {
                int left = scene.rgb(x, y);
                data[at++] = luma(left);
                data[at++] = chromaU(left);
                data[at++] = luma(scene.rgb(x + 1, y));
                data[at++] = chromaV(left);
            }
        }
        return frame.planes(new Plane(0, pitch)).data(data);
    }

    private Frame.Builder gray(Frame.Builder frame, Scene scene) {
        byte[] data = padded(pitch * height);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                data[y * pitch + x] = (byte) green(scene.rgb(x, y));
            }
        }
        return frame.planes(new Plane(0, pitch)).data(data);
    }

    private Frame.Builder jpeg(Frame.Builder frame, Scene scene) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        Arrays.setAll(
                ((DataBufferInt) image.getRaster().getDataBuffer()).getData(), at -> scene.rgb(at % width, at / width));
        return frame.data(Images.encode(image, "jpeg"));
    }

    private static byte[] padded(int length) {
        byte[] data = new byte[length];
        Arrays.fill(data, PADDING);
        return data;
    }

    // BT.601, limited range, in eight fractional bits.

    private static byte luma(int rgb) {
        return (byte) (16 + ((66 * red(rgb) + 129 * green(rgb) + 25 * blue(rgb) + 128) >> 8));
    }

    private static byte chromaU(int rgb) {
        return (byte) (128 + ((-38 * red(rgb) - 74 * green(rgb) + 112 * blue(rgb) + 128) >> 8));
    }

    private static byte chromaV(int rgb) {
        return (byte) (128 + ((112 * red(rgb) - 94 * green(rgb) - 18 * blue(rgb) + 128) >> 8));
    }
}
