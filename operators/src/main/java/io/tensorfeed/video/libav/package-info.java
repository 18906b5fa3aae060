/** Video decoders from FFmpeg's libavcodec, in software or on NVDEC. No other package sees that library. */
@Internal
package io.tensorfeed.video.libav;

import io.tensorfeed.schemas.Internal;
