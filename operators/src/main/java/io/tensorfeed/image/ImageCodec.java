package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.util.Locale;
import java.util.Optional;

/** The compressed formats. */
public enum ImageCodec {
    JPEG,
    PNG;

    /** Reads only as far as the image's size; empty where it is not to be found. */
    public Optional<ImageSize> size(ByteSlice data) {
        try {
            return Optional.of(this == JPEG ? new JpegParser(data).readSize() : PngFile.readSize(data));
        } catch (CorruptImageException e) {
            return Optional.empty();
        }
    }

    /** Reads the image's structure to its end, without decoding a pixel. */
    public ImageFile read(ByteSlice data) throws CorruptImageException {
        try {
            return this == JPEG ? new JpegParser(data).readFile() : PngFile.read(data);
        } catch (CorruptImageException e) {
            ImageCodec other = this == JPEG ? PNG : JPEG;
            throw other.size(data).isEmpty()
                    ? e
                    : new CorruptImageException("the data is a " + other + ", not a " + this + "; give the format as "
                            + other.name().toLowerCase(Locale.ROOT));
        }
    }
}
