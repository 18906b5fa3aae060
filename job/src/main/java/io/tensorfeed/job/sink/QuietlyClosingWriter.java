package io.tensorfeed.job.sink;

import io.tensorfeed.job.sink.OutputType.Output;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connector's writer, which here throws nothing as it closes. It would if it could not abort its transaction, as
 * when a topic is deleted, and Flink would then end the whole TaskManager. Nothing depends on the close: every
 * checkpoint has flushed, and the next start aborts what is left open.
 */
record QuietlyClosingWriter(PrecommittingStatefulSinkWriter<Output, KafkaWriterState, KafkaCommittable> kafka)
        implements PrecommittingStatefulSinkWriter<Output, KafkaWriterState, KafkaCommittable> {
    private static final Logger LOG = LoggerFactory.getLogger(QuietlyClosingWriter.class);

    @Override
    public void write(Output output, Context context) throws IOException, InterruptedException {
        kafka.write(output, context);
    }

    @Override
    public void flush(boolean endOfInput) throws IOException, InterruptedException {
        kafka.flush(endOfInput);
    }

    @Override
    public Collection<KafkaCommittable> prepareCommit() throws IOException, InterruptedException {
        return kafka.prepareCommit();
    }

    @Override
    public List<KafkaWriterState> snapshotState(long checkpoint) throws IOException {
        return kafka.snapshotState(checkpoint);
    }

    @Override
    public void close() {
        try {
            kafka.close();
        } catch (Exception e) {
            LOG.warn("The sink did not close cleanly: {}", e.toString());
        }
    }
}
