/** Internal: finds out when the source has read a partition to its end, which tells a dead camera from a backlog. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.job.catchup;
