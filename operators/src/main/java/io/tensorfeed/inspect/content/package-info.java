/** Looks at what a picture shows: whether it is blank, and whether it repeats. */
@Internal
package io.tensorfeed.inspect.content;

import io.tensorfeed.schemas.Internal;
