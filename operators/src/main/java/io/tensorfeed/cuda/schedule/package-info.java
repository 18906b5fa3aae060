/** Works out the copies and launches that make a frame's tensors, and runs them on streams. */
@Internal
package io.tensorfeed.cuda.schedule;

import io.tensorfeed.schemas.Internal;
