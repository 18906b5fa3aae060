/** Reads as much of H.264 and HEVC as tells what a record holds and what it depends on. It decodes no pixels. */
@Internal
package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.Internal;
