/** Internal: splits records that are too large for their topic, and joins them again, for the clients and the job. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.schemas.client.segments;
