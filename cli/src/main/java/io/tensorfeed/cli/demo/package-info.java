/** Internal: the demo's cameras, and the checks on what the job makes of their frames. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.demo;
