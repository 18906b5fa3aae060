package io.tensorfeed.bench;

import io.tensorfeed.bench.Testbed.Topic;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.RecordConsumer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Sends a workload's frames to a testbed, and reads what the job makes of them. */
record KafkaTraffic(Testbed bed, WorkloadData inputs) {
    static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Takes each record, with its place among those received. */
    interface Receiver {
        void accept(int index, ConsumerRecord<byte[], byte[]> record) throws Exception;
    }

    /** A tensor, or a model's first output, and the frame that it is of. */
    record Answer(String camera, int sequence, ByteSlice data) {
        static Answer of(Tensor tensor) {
            return new Answer(tensor.streamId(), (int) tensor.sequence(), tensor.data());
        }

        static Answer of(Prediction prediction) {
            return new Answer(
                    prediction.streamId(),
                    (int) prediction.sequence(),
                    prediction.outputs().get(0).data());
        }
    }

    /** The slot's cameras, which send in turn. */
    List<String> cameras(int slot) {
        return bed.cameras(slot, inputs.workload().camerasASlot());
    }

    /** @param before is given each frame's place among the slot's, and may delay it */
    void send(Topic frames, int slot, int count, IntConsumer before) throws Exception {
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        List<String> cameras = cameras(slot);
        try (FrameProducer producer = new FrameProducer(frames.client(), frames.name())) {
            for (int index = 0; index < count; index++) {
                before.accept(index);
                sent.add(producer.send(inputs.frame(cameras.get(index % cameras.size()), index / cameras.size())
                        .build()));
            }
        }
        for (Future<RecordMetadata> frame : sent) {
            frame.get();
        }
    }

    Answer decode(byte[] record) throws UnreadableRecordException {
        return inputs.model() == null
                ? Answer.of(TensorCodec.decode(record))
                : Answer.of(PredictionCodec.decode(record));
    }

    /** Returns how many levels the worst of the topic's first answers is off, and throws if that is too many. */
    double checkFirst(Topic answers) {
        List<String> topic = List.of(answers.name());
        return inputs.model() == null
                ? checkFirst(RecordConsumer.tensors(answers.client(), topic), Answer::of)
                : checkFirst(RecordConsumer.predictions(answers.client(), topic), Answer::of);
    }

    private <T> double checkFirst(RecordConsumer<T> consumer, Function<T, Answer> answer) {
        try (consumer) {
            return check(consumer.poll(PATIENCE).stream().map(answer).toList());
        }
    }

    /** Judges the answers to each camera's first frames, of which there must be one at least. */
    double check(List<Answer> answers) {
        return Contender.requireWithin(
                answers.stream()
                        .filter(answer -> answer.sequence() < WorkloadData.DISTINCT)
                        .mapToDouble(answer -> inputs.levelsOff(answer.sequence(), answer.data()))
                        .max()
                        .orElse(Double.NaN),
                inputs.tolerance());
    }

    static void receive(KafkaConsumer<byte[], byte[]> consumer, RunningJob job, int count, Receiver receiver)
            throws Exception {
        long last = System.nanoTime();
        for (int index = 0; index < count; ) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                receiver.accept(index++, record);
                last = System.nanoTime();
            }
            if (System.nanoTime() - last > POLL.toNanos()) {
                job.requireAlive();
            }
            if (System.nanoTime() - last > PATIENCE.toNanos()) {
                throw new IOException("only " + index + " of " + count + " records came");
            }
        }
    }
}
