package io.tensorfeed.cli.picture;

import io.tensorfeed.image.CorruptImageException;
import io.tensorfeed.image.Exif;
import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.schemas.ByteSlice;
import java.util.Optional;

/** How stored pixels become the picture: turned clockwise, then flipped left to right. */
public record Orientation(int rotation, boolean mirror) {
    public static final Orientation UPRIGHT = new Orientation(0, false);

    /** From a video's display matrix, which shows (x, y) at (a x + c y, b x + d y). Empty for a slant. */
    public static Optional<Orientation> ofMatrix(long a, long b, long c, long d) {
        if (b == 0 && c == 0 && a != 0 && d != 0) {
            return Optional.of(new Orientation(d > 0 ? 0 : 180, (a > 0) != (d > 0)));
        } else if (a == 0 && d == 0 && b != 0 && c != 0) {
            return Optional.of(new Orientation(b > 0 ? 90 : 270, (b > 0) == (c > 0)));
        }
        return Optional.empty();
    }

    /** What an image's EXIF block says; upright where it has none, or where the file is damaged. */
    static Orientation of(ImageCodec codec, byte[] image) {
        try {
            Exif exif = codec.read(ByteSlice.of(image)).exif();
            return new Orientation(exif.rotation(), exif.mirror());
        } catch (CorruptImageException damaged) {
            return UPRIGHT;
        }
    }

    @Override
    public String toString() {
        return "rotation " + rotation + (mirror ? ", mirrored" : "");
    }
}
