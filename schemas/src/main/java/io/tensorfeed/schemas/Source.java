package io.tensorfeed.schemas;

/** The Kafka record that a frame came in. */
public record Source(String topic, int partition, long offset) {}
