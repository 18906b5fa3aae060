/** What is remembered of each stream, the warnings that follow from it, and how it is saved. */
@Internal
package io.tensorfeed.stream;

import io.tensorfeed.schemas.Internal;
