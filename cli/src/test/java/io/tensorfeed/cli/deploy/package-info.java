/** Tests of the files in deploy/. The {@code ITCase}s need Flink and Prometheus, and run from {@code .ci/deploy}. */
package io.tensorfeed.cli.deploy;
