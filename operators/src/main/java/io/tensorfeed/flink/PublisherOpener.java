package io.tensorfeed.flink;

import io.tensorfeed.convert.Publisher;
import io.tensorfeed.schemas.Internal;
import java.io.Serializable;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.Collector;

/** Travels with the job, and opens the converter's last stage in each task. */
@Internal
public interface PublisherOpener<T> extends Serializable {
    /** What the publisher emits to {@code out} gets its input's timestamp. */
    Publisher open(MetricGroup metrics, Collector<T> out) throws Exception;
}
