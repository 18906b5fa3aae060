package io.tensorfeed.image;

/** What an image's header claims, before anything is allocated for it. */
public record ImageSize(int width, int height, int bytesPerPixel) {
    public long decodedBytes() {
        return (long) width * height * bytesPerPixel;
    }
}
