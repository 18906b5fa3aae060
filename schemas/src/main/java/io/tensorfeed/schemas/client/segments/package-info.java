/** Internal: splits records that are too large for their topic, and joins them again, for the clients and the job. */
package io.tensorfeed.schemas.client.segments;
