package io.tensorfeed.job.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.job.sink.OutputType.Output;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

class QuietlyClosingWriterTest {
    @Test
    @SuppressWarnings("unchecked")
    void aFailedFlushIsThrownAndAFailedCloseIsNot() {
        List<String> calls = new ArrayList<>();
        Class<?>[] type = {PrecommittingStatefulSinkWriter.class};
        Object stuck = Proxy.newProxyInstance(type[0].getClassLoader(), type, (proxy, method, arguments) -> {
            calls.add(method.getName());
            throw new TimeoutException("the topic is gone");
        });
        QuietlyClosingWriter writer = new QuietlyClosingWriter(
                (PrecommittingStatefulSinkWriter<Output, KafkaWriterState, KafkaCommittable>) stuck);

        assertThatThrownBy(() -> writer.flush(false)).isInstanceOf(TimeoutException.class);
        writer.close();

        assertThat(calls).containsExactly("flush", "close");
    }
}
