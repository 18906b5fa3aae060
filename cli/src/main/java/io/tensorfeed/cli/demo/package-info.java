/** Internal: the demo's cameras, and the checks on what the job makes of their frames. */
package io.tensorfeed.cli.demo;
