package io.tensorfeed.cli.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.framelist.FrameList;
import io.tensorfeed.cli.media.TestClips;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FetchVideoTest {
    private static final TopicPartition PARTITION = new TopicPartition("frames", 0);

    /** Each of the camera's records is followed by this many others, so that the search has to reach back. */
    private static final int OTHERS = 4;

    @TempDir
    Path directory;

    private final List<byte[]> log = new ArrayList<>();
    private final List<Frame> sent = new ArrayList<>();
    private final StringWriter said = new StringWriter();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "b-frames.h264",
                "open-gop.h264",
                "intra-refresh.h264",
                "field-pairs.h264",
                "open-gop.hevc",
                "closed-leading.hevc"
            })
    void everyFrameGivesTheTensorThatTheWholeStreamDid(String clip) throws IOException {
        send(clip, TestClips.records(clip));

        Map<Long, ByteSlice> undisturbed =
                convert(sent.stream().map(FrameInput::of).toList());
        assertThat(undisturbed).hasSizeGreaterThanOrEqualTo(sent.size() / 2);
        for (long sequence : undisturbed.keySet()) {
            assertThat(convert(fetch((int) sequence, 0)).get(sequence))
                    .as("#%d", sequence)
                    .isEqualTo(undisturbed.get(sequence));
        }
    }

    @Test
    void parameterSetsThatWereSentOnceComeAlongButEarlierGopsDoNot() throws IOException {
        List<byte[]> records = new ArrayList<>(TestClips.records("plain.h264"));
        for (int keyframe : new int[] {8, 16}) {
            byte[] data = records.get(keyframe);
            int slice = new String(data, StandardCharsets.ISO_8859_1).indexOf("\0\0\1\145");
            records.set(keyframe, Arrays.copyOfRange(data, slice, data.length));
        }
        send("plain.h264", records);

        List<FrameInput> fetched = fetch(19, 0);

        assertThat(said.toString()).contains("line 5 of 5");
        assertThat(convert(fetched))
                .hasSize(4)
                .containsEntry(
                        19L, convert(sent.stream().map(FrameInput::of).toList()).get(19L));
        assertThat(directory.resolve("frames-0-95.bin")).hasBinaryContent(records.get(19));
    }

    @Test
    void aFrameWhoseEntryPointIsDeletedIsSavedAlone() throws IOException {
        send("plain.h264", TestClips.records("plain.h264"));

        assertThat(fetch(5, 1)).containsExactly(FrameInput.of(sent.get(5)));
        assertThat(said.toString()).contains("No entry point");
    }

    private void send(String clip, List<byte[]> records) {
        String format = clip.substring(clip.indexOf('.') + 1);
        for (byte[] record : records) {
            Frame frame = Frame.video("cam", sent.size(), format, record).build();
            sent.add(frame);
            log.add(FrameCodec.encode(frame));
            log.add(new byte[] {1});
            log.addAll(Collections.nCopies(
                    OTHERS - 1,
                    FrameCodec.encode(
                            Frame.video("other", 0, format, records.get(0)).build())));
        }
    }

    private List<FrameInput> fetch(int sequence, long firstOffset) throws IOException {
        MockConsumer<byte[], byte[]> consumer = new MockConsumer<>("none") {
            @Override
            public synchronized ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                int next = (int) position(PARTITION);
                addRecord(new ConsumerRecord<>("frames", 0, next, null, log.get(next)));
                return super.poll(timeout);
            }
        };
        consumer.updatePartitions("frames", List.of(new PartitionInfo("frames", 0, null, null, null)));
        consumer.updateBeginningOffsets(Map.of(PARTITION, firstOffset));
        consumer.updateEndOffsets(Map.of(PARTITION, (long) log.size()));
        Source source = new Source("frames", 0, sequence * (OTHERS + 1L));
        Path saved = FetchCommand.fetch(consumer, source, WriterSchemas.NONE, directory, new PrintWriter(said));
        List<FrameInput> inputs = new ArrayList<>();
        try (FrameList list = FrameList.open(saved, Limits.DEFAULT)) {
            for (FrameInput input = list.next(); input != null; input = list.next()) {
                inputs.add(input);
            }
        }
        return inputs;
    }

    private static Map<Long, ByteSlice> convert(List<FrameInput> inputs) {
        Map<Long, ByteSlice> tensors = new HashMap<>();
        ConverterSettings settings = ConverterSettings.of(
                        Recipe.builder("whole").fit(Fit.NONE).dtype(Dtype.UINT8).build())
                .withBackend(Backend.CPU);
        try (Converter converter = Converter.open(
                settings,
                Slot.named("test"),
                result -> result.tensors().forEach(tensor -> tensors.put(tensor.sequence(), tensor.data())))) {
            inputs.forEach(converter::submit);
            converter.drain();
        }
        return tensors;
    }
}
