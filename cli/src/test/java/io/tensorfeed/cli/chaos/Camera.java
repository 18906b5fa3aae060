package io.tensorfeed.cli.chaos;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Plane;
import java.util.List;
import java.util.Random;

/** One stream's records, all decided by the seed: mostly good frames, with bad ones and skipped numbers among them. */
final class Camera implements Sender {
    enum Kind {
        NV12("nv12", 320, 180),
        RGB("rgb24", 161, 97),
        JPEG("jpeg", 320, 192),
        /** Past a default broker's record size, as is its tensor of the recipe "whole". */
        LARGE("gray8", 1280, 960);

        final String format;
        final int width;
        final int height;

        Kind(String format, int width, int height) {
            this.format = format;
            this.width = width;
            this.height = height;
        }
    }

    /** Each frame has two tensors. */
    static final String RECIPES = """
            recipes:
              small: {fit: letterbox, width: 48, height: 48, dtype: uint8}
              smooth: {width: 32, height: 24, interpolation: pillow-bicubic, dtype: float16, streams: [nv12-*, rgb-*, video-*]}
              thumb: {width: 40, height: 24, dtype: uint8, layout: hwc, streams: [jpeg-*]}
              whole: {fit: none, channels: gray, dtype: uint8, streams: [large-*]}
            """;

    private final String id;
    final Kind kind;
    private final Random random;
    private final ConverterSettings settings;
    private long sequence = -1;

    Camera(Kind kind, String id, long seed, ConverterSettings settings) {
        this.kind = kind;
        this.id = id;
        this.random = new Random(seed);
        this.settings = settings;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Shot next() {
        if (random.nextInt(40) == 0) {
            return new Shot(
                    Pictures.noise(50, random), new Sent(id, null, FindingCode.UNREADABLE_RECORD, false, List.of()));
        }
        boolean gap = sequence >= 0 && random.nextInt(10) == 0;
        // By more than the unreadable records before it could account for.
        sequence += gap ? 20 : 1;
        Frame.Builder frame = Frame.builder(id, sequence, kind.format, kind.width, kind.height);
        byte[] data = pixels(frame);
        if (random.nextInt(15) == 0) {
            FindingCode error = kind == Kind.JPEG ? FindingCode.CORRUPT_IMAGE : FindingCode.PLANE_OUT_OF_BOUNDS;
            return new Shot(
                    FrameCodec.encode(frame.data(Pictures.firstHalf(data)).build()),
                    new Sent(id, sequence, error, gap, List.of()));
        }
        Frame good = frame.data(data).build();
        return new Shot(FrameCodec.encode(good), new Sent(id, sequence, null, gap, Expected.of(good, settings)));
    }

    private byte[] pixels(Frame.Builder frame) {
        return switch (kind) {
            case NV12 -> {
                int pitch = kind.width + 64;
                frame.planes(new Plane(0, pitch), new Plane(pitch * kind.height, pitch));
                yield Pictures.noise(pitch * kind.height * 3 / 2, random);
            }
            case RGB -> Pictures.noise(3 * kind.width * kind.height, random);
            case JPEG -> Pictures.jpeg(kind.width, kind.height, random);
            case LARGE -> Pictures.noise(kind.width * kind.height, random);
        };
    }
}
