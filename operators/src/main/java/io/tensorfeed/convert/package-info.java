/** Public API: frames in, tensors and events out, with no Kafka or Flink. The job and the commands both run this. */
package io.tensorfeed.convert;
