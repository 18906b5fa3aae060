/** Lends the GPU to video decoders, and finds their pictures on it. */
@Internal
package io.tensorfeed.cuda.video;

import io.tensorfeed.schemas.Internal;
