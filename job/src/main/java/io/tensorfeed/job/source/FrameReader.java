package io.tensorfeed.job.source;

import io.tensorfeed.convert.FrameInput;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.connector.base.source.reader.synchronization.FutureCompletingBlockingQueue;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.reader.KafkaSourceReader;
import org.apache.flink.connector.kafka.source.reader.fetcher.KafkaSourceFetcherManager;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitState;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.MetricGroup;

/**
 * The connector's reader, with {@link RecordEmitter} to say what a record gives and how far a partition has come. It waits for
 * the registry by being unavailable, so that checkpoints go on and no transaction expires.
 */
final class FrameReader extends KafkaSourceReader<FrameInput> {
    private final RecordEmitter emitter;

    private FrameReader(
            RecordEmitter emitter,
            KafkaSourceFetcherManager fetchers,
            ReaderSettings settings,
            SourceReaderContext context,
            KafkaSourceReaderMetrics metrics) {
        // The connector still asks for a queue here and below, and uses neither.
        super(
                new FutureCompletingBlockingQueue<>(),
                fetchers,
                (record, output, state) -> emitter.accept(record, output::collect),
                ConfigurationUtils.createConfiguration(settings.consumer()),
                context,
                metrics);
        this.emitter = emitter;
    }

    static FrameReader create(ReaderSettings settings, SourceReaderContext context) {
        KafkaSourceReaderMetrics metrics = new KafkaSourceReaderMetrics(context.metricGroup());
        KafkaSourceFetcherManager fetchers = new KafkaSourceFetcherManager(
                new FutureCompletingBlockingQueue<>(),
                () -> new FrameFetcher(settings, context, metrics),
                finished -> {});
        RecordEmitter emitter = new RecordEmitter(settings, fetchers.getQueue()::notifyAvailable);
        MetricGroup own = context.metricGroup().addGroup("tensorfeed");
        own.gauge("framesAwaitingSegments", emitter::openFrames);
        own.gauge("waitingForRegistry", () -> emitter.retry() == null ? 0 : 1);
        return new FrameReader(emitter, fetchers, settings, context, metrics);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<FrameInput> output) throws Exception {
        return emitter.poll(output::collect) ? super.pollNext(output) : InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        CompletableFuture<Void> retry = emitter.retry();
        return retry == null ? super.isAvailable() : retry;
    }

    @Override
    protected KafkaPartitionSplitState initializedState(KafkaPartitionSplit split) {
        emitter.assign(split.getTopicPartition(), FrameSplit.progressOf(split));
        return super.initializedState(split);
    }

    @Override
    protected KafkaPartitionSplit toSplitType(String splitId, KafkaPartitionSplitState state) {
        return new FrameSplit(state.getTopicPartition(), emitter.progressOf(state.getTopicPartition()));
    }

    @Override
    public void close() throws Exception {
        // The fetchers can take so long to stop that Flink gives up on the task, and closes its class loader.
        try {
            emitter.close();
        } finally {
            super.close();
        }
    }
}
