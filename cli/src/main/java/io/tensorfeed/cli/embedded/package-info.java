/** Internal: a Kafka broker and a Flink cluster inside this process, on loopback only. */
package io.tensorfeed.cli.embedded;
