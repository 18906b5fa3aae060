/** Internal: the warnings that validation cannot give, from a frame's pixels and from its place in its stream. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.inspect;
