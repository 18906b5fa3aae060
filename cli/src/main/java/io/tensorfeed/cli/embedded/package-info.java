/** Internal: a Kafka broker and a Flink cluster inside this process, on loopback only. */
@io.tensorfeed.schemas.Internal
package io.tensorfeed.cli.embedded;
