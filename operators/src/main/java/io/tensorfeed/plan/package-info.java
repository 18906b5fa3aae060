/** What follows from a recipe and a picture's size: which tensors to make, their geometry and their arithmetic. */
@Internal
package io.tensorfeed.plan;

import io.tensorfeed.schemas.Internal;
