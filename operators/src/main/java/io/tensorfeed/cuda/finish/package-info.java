/** Hands tensors to a model, or encodes them as JPEG, without their leaving the device. */
@Internal
package io.tensorfeed.cuda.finish;

import io.tensorfeed.schemas.Internal;
