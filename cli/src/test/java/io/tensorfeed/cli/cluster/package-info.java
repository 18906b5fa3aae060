/** For tests: a Kafka broker and a Flink cluster on loopback, each server a process that can be killed. */
package io.tensorfeed.cli.cluster;
