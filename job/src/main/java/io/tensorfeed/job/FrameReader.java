package io.tensorfeed.job;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.flink.TensorfeedTypes;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.RecordHeaders;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.UnreadableRecordException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Turns every Kafka record into one input. It never throws for a record, which would be replayed for ever. */
final class FrameReader implements KafkaRecordDeserializationSchema<FrameInput> {
    private static final long serialVersionUID = 1L;

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<FrameInput> out) {
        out.collect(read(record));
    }

    static FrameInput read(ConsumerRecord<byte[], byte[]> record) {
        Header traceparent = record.headers().lastHeader(RecordHeaders.TRACEPARENT);
        long millis = record.timestamp();
        Envelope envelope = new Envelope(
                new Source(record.topic(), record.partition(), record.offset()),
                slice(record.key()),
                millis < 0 || millis > Long.MAX_VALUE / 1000 ? null : millis * 1000,
                traceparent == null ? null : slice(traceparent.value()));
        try {
            return new FrameInput.Parsed(FrameCodec.decode(record.value()), envelope);
        } catch (UnreadableRecordException e) {
            return new FrameInput.Refused(e.finding(), envelope);
        }
    }

    private static @Nullable ByteSlice slice(byte @Nullable [] bytes) {
        return bytes == null ? null : ByteSlice.of(bytes);
    }

    @Override
    public TypeInformation<FrameInput> getProducedType() {
        return TensorfeedTypes.FRAME_INPUT;
    }
}
