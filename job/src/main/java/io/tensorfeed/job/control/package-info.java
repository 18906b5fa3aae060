/** Changes a running job's recipes, by versions that are published to a control topic. */
@Internal
package io.tensorfeed.job.control;

import io.tensorfeed.schemas.Internal;
