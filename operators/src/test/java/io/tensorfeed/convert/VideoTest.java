package io.tensorfeed.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.AgeClock;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.testing.TestClip;
import io.tensorfeed.video.VideoDecoderKind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Video through the whole converter, and through its saved state. */
@Timeout(120)
class VideoTest {
    private static final TestClip B_FRAMES = TestClip.named("b-frames.h264");
    private static final List<String> CLIPS =
            List.of("b-frames.h264", "open-gop.hevc", "intra-refresh.h264", "plain.h264");
    private static final ConverterSettings SETTINGS = ConverterSettings.of(
                    Recipe.builder("small").size(32, 24).dtype(Dtype.UINT8).build())
            .withBackend(Backend.CPU);

    private final List<FrameInput.Parsed> topic = new ArrayList<>();
    private final List<FrameResult> results = new ArrayList<>();
    private final List<Long> stamps = new ArrayList<>();
    private long nowMillis;
    private long retainedFrom;
    private int rereads;

    private final RecordArchive archive = (name, partition, offsets, out) -> {
        rereads++;
        offsets.tailSet(retainedFrom, true)
                .forEach(offset ->
                        out.accept(offset, topic.get(offset.intValue()).frame()));
    };

    private Converter open(ConverterSettings settings, RecordArchive archive) {
        Publisher publisher = Publisher.to(TensorBuffers.fresh(), (ticket, result) -> {
            results.add(result);
            stamps.add(ticket.stamp());
        });
        return new Converter(
                settings,
                new OpenEngine(new CpuEngine(), null),
                new ConverterHost(publisher, null, archive, () -> Instant.ofEpochMilli(nowMillis)));
    }

    private FrameInput.Parsed write(Frame.Builder builder, int partition) {
        Frame frame = builder.attributes(Map.of("offset", "" + topic.size())).build();
        ByteSlice key = ByteSlice.of(frame.streamId().getBytes(StandardCharsets.UTF_8));
        topic.add(new FrameInput.Parsed(
                frame, new Envelope(new Source("frames", partition, topic.size()), key, nowMillis * 1000, key)));
        return topic.get(topic.size() - 1);
    }

    private void send(Converter converter, String stream, int from, int to) {
        for (int sequence = from; sequence < to; sequence++) {
            converter.submit(write(B_FRAMES.frame(stream, sequence), 0));
        }
        converter.settle();
    }

    /** For each stream, all that its results say but for their timings. */
    private Map<String, List<Object>> takeResults() {
        Map<String, List<Object>> byStream = new TreeMap<>();
        for (int index = 0; index < results.size(); index++) {
            FrameResult result = results.get(index);
            byStream.computeIfAbsent(result.event().streamId(), id -> new ArrayList<>())
                    .add(Arrays.asList(
                            result.event().status(),
                            result.event().findings(),
                            result.tensors(),
                            result.tensors().stream()
                                    .map(tensor -> Arrays.hashCode(tensor.data().toArray()))
                                    .toList(),
                            result.envelope(),
                            stamps.get(index)));
        }
        results.clear();
        stamps.clear();
        return byStream;
    }

    private List<Long> times() {
        return results.stream()
                .map(result -> result.event().captureTimeMicros())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "true, 2", "false, 3", "false, 4"})
    void restoresAndRescalesInsideAGopChangeNoResult(boolean withArchive, long seed) throws IOException {
        for (int sequence = 0; sequence < 40; sequence++) {
            for (int clip = 0; clip < CLIPS.size(); clip++) {
                // The first stream stops with pictures held back.
                if (clip > 0 || sequence < 20) {
                    write(TestClip.named(CLIPS.get(clip)).frame("cam-" + clip, sequence), clip % 3);
                }
            }
        }
        run(List.of(), 1, 0, topic.size(), null);
        Map<String, List<Object>> undisturbed = takeResults();

        Random random = new Random(seed);
        List<byte[]> saved = List.of();
        for (int from = 0, to; from < topic.size(); from = to) {
            to = Math.min(topic.size(), from + random.nextInt(25));
            saved = run(saved, 1 + random.nextInt(3), from, to, withArchive ? archive : null);
        }

        assertThat(undisturbed.values().stream().mapToInt(List::size).sum()).isEqualTo(topic.size());
        assertThat(takeResults()).isEqualTo(undisturbed);
        assertThat(rereads > 0).isEqualTo(withArchive);
    }

    /** One life of a job, which ends in a checkpoint or with the topic. */
    private List<byte[]> run(List<byte[]> restored, int parallelism, int from, int to, RecordArchive archive)
            throws IOException {
        List<byte[]> saved = new ArrayList<>();
        for (int index = 0; index < parallelism; index++) {
            try (Converter converter = open(SETTINGS, archive)) {
                converter.restoreStreams(restored);
                for (int partition = index; partition < 3; partition += parallelism) {
                    converter.submit(new FrameInput.CaughtUp("frames", partition, 0, 0));
                }
                for (FrameInput.Parsed input : topic.subList(from, to)) {
                    if (input.envelope().source().partition() % parallelism == index) {
                        converter.accept(
                                input, new Ticket(1, input.envelope().source().offset()));
                    }
                }
                if (to == topic.size()) {
                    converter.drain();
                }
                converter.settle();
                saved.addAll(converter.saveStreams(index, parallelism));
            }
        }
        return saved;
    }

    @Test
    void aPartitionIsReadAgainOnceForAllOfItsStreamsAndItsStateHoldsNoPackets() throws IOException {
        for (int sequence = 0; sequence < 12; sequence++) {
            for (int stream = 0; stream < 5; stream++) {
                write(B_FRAMES.frame("cam-" + stream, sequence), 0);
            }
        }
        int withPackets = run(List.of(), 1, 0, 40, null).get(0).length;
        List<byte[]> saved = run(List.of(), 1, 0, 40, archive);
        run(saved, 1, 40, topic.size(), archive);

        assertThat(rereads).isOne();
        assertThat(saved.get(0).length).isLessThan(withPackets / 2);
    }

    @Test
    void recordsThatRetentionHasDeletedCostPicturesButNoEvent() throws IOException {
        IntStream.range(0, 10).forEach(sequence -> write(B_FRAMES.frame("cam", sequence), 0));
        List<byte[]> saved = run(List.of(), 1, 0, 8, archive);
        int before = results.size();
        retainedFrom = 2;
        run(saved, 1, 8, 10, archive);

        assertThat(results)
                .extracting(result -> result.event().sequence())
                .doesNotHaveDuplicates()
                .hasSize(10);
        assertThat(results.subList(before, 10))
                .allSatisfy(result ->
                        assertThat(result.event().findings().get(0).message()).contains("offset 0", "retention"));
    }

    @Test
    void framesWithNoSourceResumeTooAndTheirLastPicturesAreNotLost() throws IOException {
        List<byte[]> saved;
        try (Converter converter = open(SETTINGS, null)) {
            IntStream.range(0, 8)
                    .forEach(sequence -> converter.submit(
                            FrameInput.of(B_FRAMES.frame("cam", sequence).build())));
            converter.settle();
            assertThat(converter.inFlight()).isEqualTo(8 - results.size()).isPositive();
            saved = converter.saveStreams(1, 2);
        }
        for (int index = 0; index < 2; index++) {
            try (Converter converter = open(SETTINGS, null)) {
                converter.restoreStreams(saved);
                converter.resumeAs(index, 2);
                converter.drain();
            }
        }

        assertThat(results).hasSize(8).allMatch(result -> result.tensors().size() == 1);
        assertThat(times()).isSorted();
    }

    @Test
    void anIdleStreamGivesUpItsPicturesAndItsDecoderAndCanStillGoOn() {
        try (Converter converter = open(SETTINGS, archive)) {
            send(converter, "cam", 0, 8);
            nowMillis += Duration.ofHours(1).toMillis();
            converter.poll();
            converter.settle();
            assertThat(results)
                    .as("a task that was held up finds no stream silent")
                    .hasSizeLessThan(8);

            tick(converter, 12);
            assertThat(results).hasSize(8);
            await(() -> tick(converter, 1).decoders().openDecoders(VideoDecoderKind.SOFTWARE) == 0);
            send(converter, "cam", 8, 12);
            tick(converter, 210);

            assertThat(results).hasSize(12).allMatch(result -> result.tensors().size() == 1);
            assertThat(converter.hasVideo()).isFalse();
        }
    }

    private Converter tick(Converter converter, int count) {
        for (int tick = 0; tick < count; tick++) {
            nowMillis += converter.tickMillis();
            converter.poll();
            converter.settle();
        }
        return converter;
    }

    private static void await(BooleanSupplier reached) {
        while (!reached.getAsBoolean()) {
            LockSupport.parkNanos(20_000_000);
        }
    }

    @Test
    void aSilentStreamsLastPicturesComeBeforeTheNewsOfIt() {
        try (Converter converter = open(SETTINGS.withChecks(Checks.DEFAULT.withSilence(Duration.ofSeconds(2))), null)) {
            send(converter, "cam", 0, 8);
            converter.submit(new FrameInput.CaughtUp("frames", 0, 0, 2000));
        }

        assertThat(results).hasSize(9);
        assertThat(Rig.codes(results.get(8))).containsExactly("STREAM_SILENT");
    }

    @Test
    void framesThatAreTooOldStillServeThoseThatAreNot() {
        try (Converter converter = open(SETTINGS, null)) {
            send(converter, "cam", 0, 12);
            converter.drain();
        }
        List<ByteSlice> expected = results.stream()
                .filter(result -> result.event().sequence() >= 5)
                .map(result -> result.tensors().get(0).data())
                .toList();
        results.clear();
        try (Converter converter =
                open(SETTINGS.withChecks(Checks.DEFAULT.withMaxAge(Duration.ofSeconds(1), AgeClock.BROKER)), null)) {
            nowMillis = 5000;
            topic.subList(0, 5).forEach(converter::submit);
            send(converter, "cam", 5, 12);
            converter.drain();
        }

        assertThat(results)
                .filteredOn(result -> Rig.codes(result).equals(List.of("TOO_OLD")))
                .hasSize(5);
        assertThat(results)
                .flatExtracting(FrameResult::tensors)
                .extracting(Tensor::data)
                .isEqualTo(expected);
    }

    @Test
    void aRawFrameComesAfterItsStreamsPicturesAndAWrongKeyIsNamedAsACause() {
        try (Converter converter = open(SETTINGS, null)) {
            IntStream.range(0, 8).forEach(sequence -> converter.submit(write(B_FRAMES.frame("cam", sequence), 0)));
            converter.submit(write(Rig.gray("cam", 8), 0));
            converter.settle();
            converter.submit(new FrameInput.Parsed(
                    B_FRAMES.frame("split", 3).build(), new Envelope(new Source("frames", 0, 99), null, null, null)));
            converter.drain();
        }

        assertThat(results.get(8).event().sequence()).isEqualTo(8);
        assertThat(Rig.codes(results.get(9))).containsExactly("AWAITING_KEYFRAME", "KEY_MISMATCH");
        assertThat(results.get(9).event().findings().get(0).message()).contains("Kafka key");
    }

    @Test
    void aStreamPastTheCapIsToldSoAndTheOthersGoOn() {
        try (Converter converter = open(SETTINGS.withVideo(VideoSettings.DEFAULT.withDecoders(1, 1, 1 << 30)), null)) {
            send(converter, "first", 0, 2);
            send(converter, "second", 0, 1);
            send(converter, "first", 2, 12);
            converter.drain();
        }

        assertThat(results)
                .filteredOn(result -> result.tensors().isEmpty())
                .singleElement()
                .satisfies(result ->
                        assertThat(result.event().findings().get(0).message()).contains("video.maxDecoders"));
        assertThat(results).hasSize(13);
    }

    @ParameterizedTest
    @CsvSource({"5, 0", "4, 3"})
    void aRecordThatIsTurnedAwayAfterARestoreLeavesTheReplayToTheNext(long generation, int sequence)
            throws IOException {
        TestClip clip = TestClip.named("plain.h264");
        List<byte[]> saved;
        try (Converter converter = open(SETTINGS, archive)) {
            for (int sent = 0; sent < 3; sent++) {
                converter.submit(write(clip.frame("cam", sent).generation(5), 0));
            }
            converter.settle();
            saved = converter.saveStreams(0, 1);
        }
        results.clear();

        try (Converter converter = open(SETTINGS, archive)) {
            converter.restoreStreams(saved);
            converter.submit(write(clip.frame("cam", sequence).generation(generation), 0));
            converter.submit(write(clip.frame("cam", 3).generation(5), 0));
            converter.drain();
        }

        assertThat(results)
                .extracting(
                        result -> result.event().status(),
                        result -> result.tensors().size())
                .containsExactly(tuple("dropped", 0), tuple("accepted", 1));
    }
}
