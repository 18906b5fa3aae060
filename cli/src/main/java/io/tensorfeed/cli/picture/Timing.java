package io.tensorfeed.cli.picture;

import org.jspecify.annotations.Nullable;

/**
 * A picture's place on its source's own clock, which may begin anywhere, and may jump.
 *
 * @param leadMicros how long before it is shown it has to be decoded
 * @param mayPrecede whether it may be shown before a picture that was read earlier, as a B-frame is
 * @param live whether it comes from a camera, and not from a recording
 * @param cameraOffsetMicros added to {@code shownMicros}, it gives the camera's time of day; null until that is known
 */
public record Timing(
        long shownMicros,
        long leadMicros,
        boolean mayPrecede,
        boolean live,
        @Nullable Long cameraOffsetMicros) {}
