/** Decodes many streams side by side, and hands their outcomes to one thread. */
@Internal
package io.tensorfeed.video.threads;

import io.tensorfeed.schemas.Internal;
