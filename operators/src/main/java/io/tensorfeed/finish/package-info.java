/** What becomes of a tensor that is not published as it is: a JPEG file, or a model's prediction. */
@Internal
package io.tensorfeed.finish;

import io.tensorfeed.schemas.Internal;
