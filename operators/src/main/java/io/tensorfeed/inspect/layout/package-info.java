/** Finds frames whose pixels fit another pitch, chroma offset or format better than the declared one. */
@Internal
package io.tensorfeed.inspect.layout;

import io.tensorfeed.schemas.Internal;
