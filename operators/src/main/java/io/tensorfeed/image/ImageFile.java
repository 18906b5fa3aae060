package io.tensorfeed.image;

/** A compressed image whose structure is whole. */
public sealed interface ImageFile permits JpegFile, PngFile {
    int width();

    int height();

    ImageSize size();

    Exif exif();

    /** Whether it decodes to more than 8 bits a sample. */
    boolean isDeep();

    /** Checks the compressed pixels and decodes them, on the calling thread. */
    DecodedImage decode() throws CorruptImageException;
}
