/** Tests of what docs/guarantees.md promises: faults are made on a real cluster, and the topics are audited. */
package io.tensorfeed.cli.chaos;
