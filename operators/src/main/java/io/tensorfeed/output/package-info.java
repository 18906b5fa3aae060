/** The arrays that tensors are written to, which a publisher owns. */
@Internal
package io.tensorfeed.output;

import io.tensorfeed.schemas.Internal;
