/**
 * Turns each video stream's records into pictures in display order, with one outcome for each record. Start at {@link
 * io.tensorfeed.video.VideoStream}. Nothing here starts a thread or reads a clock.
 */
@Internal
package io.tensorfeed.video;

import io.tensorfeed.schemas.Internal;
