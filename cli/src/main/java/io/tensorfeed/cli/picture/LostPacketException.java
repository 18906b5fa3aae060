package io.tensorfeed.cli.picture;

/** A packet of video is missing or damaged. The packets after it may refer to it, so the sequence must show a gap. */
public final class LostPacketException extends BadPictureException {
    private static final long serialVersionUID = 1L;

    public LostPacketException(String message) {
        super(message);
    }
}
