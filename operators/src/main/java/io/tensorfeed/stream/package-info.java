/** What is remembered of each stream, the warnings that follow from it, and how it is saved. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.stream;
