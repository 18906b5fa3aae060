/** Internal: writes the status topic, apart from the job's own output. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.job.status;
