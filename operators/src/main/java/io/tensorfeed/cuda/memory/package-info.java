/** The pinned and device buffers of frames in flight, and how slots share a full GPU. */
@Internal
package io.tensorfeed.cuda.memory;

import io.tensorfeed.schemas.Internal;
