/** How the checks on pixels read a small part of a frame, at a bounded cost. */
@Internal
package io.tensorfeed.inspect.sampling;

import io.tensorfeed.schemas.Internal;
