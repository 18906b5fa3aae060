/** Public API: the conversion as a Flink operator, for any DataStream job. Start at {@code Tensorfeed}. */
package io.tensorfeed.flink;
