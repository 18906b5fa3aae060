/** Looks at what a picture shows: whether it is blank, and whether it repeats. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.inspect.content;
