/** How the checks on pixels read a small part of a frame, at a bounded cost. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.inspect.sampling;
