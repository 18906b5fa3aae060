package io.tensorfeed.stream;

import io.tensorfeed.schemas.Source;
import org.jspecify.annotations.Nullable;

/** Where a stream's frames come from. Order holds only within one of these. */
public record Partition(String topic, int index) {
    /** Of frames that have no source. No topic has this name. */
    static final Partition NONE = new Partition("", -1);

    public static Partition of(@Nullable String topic, int index) {
        return topic == null ? NONE : new Partition(topic, index);
    }

    public static Partition of(@Nullable Source source) {
        return source == null ? NONE : new Partition(source.topic(), source.partition());
    }
}
