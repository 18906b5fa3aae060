/** NVDEC's own API, with which the benchmark finds a GPU's limit. No other package sees that binding. */
@Internal
package io.tensorfeed.bench.nvdec;

import io.tensorfeed.schemas.Internal;
