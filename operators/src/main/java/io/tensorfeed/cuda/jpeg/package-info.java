/** Decodes images onto the device: JPEG with nvJPEG, and the rest on the host. */
@Internal
package io.tensorfeed.cuda.jpeg;

import io.tensorfeed.schemas.Internal;
