/** Public API: a producer of frames and a consumer of tensors or events, set up for multi-megabyte records. */
package io.tensorfeed.schemas.client;
