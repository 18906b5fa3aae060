package io.tensorfeed.schemas.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Framing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The test takes the sender's part. NAL units are written in hex, with spaces between them. */
@Timeout(60)
class VideoQueueTest {
    private static final String SPS = "6742";
    private static final String PPS = "68ce";
    private static final String IDR = "6588";
    private static final String P = "419a";
    private static final String END = "";

    /** A little more than one of these frames takes in the queue. */
    private static final int FRAME = 600;

    private final Map<String, Long> sequences = new HashMap<>();
    private long now;
    private FrameQueue queue;

    @ParameterizedTest
    @CsvSource({
        "h264, 09f0 6742 68ce 6588, true",
        "' AVC', 2588, true",
        "h264, 6742 68ce, false",
        "h264, 419a 6588, false",
        "h264, 0606018480 419a, true",
        "h264, 0606018480, false",
        "h264, 0605010680 419a, false",
        "h264, 0605040000030106 419a, false",
        "h264, 060503000003010601c480 419a, true",
        "h264, 06ff060100 419a, false",
        "hevc, 4001 4201 4401 2601, true",
        "h265, 4e01 2a01, true",
        "hevc, 2001, true",
        "hevc, 4e0106 0201, false",
        "hevc, 1001, false",
        "hevc, 2c01, false"
    })
    void entryPointsAreKnownByTheirNalUnits(String format, String units, boolean entryPoint) {
        assertThat(NalTypes.of(format).isEntryPoint(ByteSlice.of(annexB(units))))
                .isEqualTo(entryPoint);
    }

    @Test
    void theNewestGoesWithAllUpToAnEntryPointEvenOnceThereIsRoom() throws Exception {
        open(2, WhenFull.DROP_NEWEST);
        send("a", IDR, P, P);
        assertThat(deliver(2)).containsExactly("a0 " + IDR, "a1 " + P);

        assertThatThrownBy(send("a", P)::join).hasCauseInstanceOf(FrameDroppedException.class);
        send("b", P);
        send("a", IDR);

        assertThat(rest()).containsExactly("b0 " + P, "a4 " + IDR);
        assertThat(List.of(queue.dropped("a"), queue.dropped("b"), queue.dropped()))
                .containsExactly(2L, 0L, 2L);
    }

    @Test
    void theOldestGoesWithItsRunAndNoOtherStreams() throws Exception {
        open(5, WhenFull.DROP_OLDEST);
        send("a", IDR);
        send("b", IDR);
        send("a", P, IDR, P, P);

        assertThat(rest()).containsExactly("b0 " + IDR, "a2 " + IDR, "a3 " + P, "a4 " + P);
    }

    @Test
    void parameterSetsThatWereSentOnceReachTheEntryPointAfterItsDelimiter() throws Exception {
        open(2, WhenFull.DROP_OLDEST);
        send("a", SPS + " " + PPS, IDR, "68aa " + P, SPS, "09f0 " + IDR, P);

        assertThat(rest()).containsExactly(String.join(" ", "a4 09f0", SPS, PPS, "68aa", IDR), "a5 " + P);
    }

    @Test
    void anEntryPointWithItsOwnParameterSetsIsUnchanged() throws Exception {
        String entryPoint = String.join(" ", SPS, PPS, IDR);
        open(1, WhenFull.DROP_OLDEST);
        send("a", entryPoint, P, entryPoint);

        assertThat(rest()).containsExactly("a2 " + entryPoint);
    }

    @ParameterizedTest
    @EnumSource(names = {"DROP_NEWEST", "DROP_OLDEST"})
    void theEndOfAStreamIsNeverDropped(WhenFull whenFull) throws Exception {
        open(1, whenFull);
        send("a", IDR, P, END);
        send("b", IDR, IDR);
        now += 1000;

        assertThat(rest()).containsExactly("a2 ");
    }

    @Test
    void kafkaGetsNoMoreWhileItIsLateAndWhatWaitsTooLongIsDropped() throws Exception {
        open(100, WhenFull.BLOCK);
        send("a", IDR);
        Backlog.Entry late = queue.take();
        now = 101;
        CompletableFuture<RecordMetadata> stale = send("a", P);
        List<String> later = new ArrayList<>();
        Thread sender = new Thread(() -> later.addAll(deliver(1)));
        sender.start();
        while (sender.isAlive() && sender.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        now = 202;
        send("a", P, IDR);
        queue.settle(late.ticket, null, null);
        sender.join();

        assertThatThrownBy(stale::join).hasCauseInstanceOf(FrameDroppedException.class);
        assertThat(later).containsExactly("a3 " + IDR);
    }

    @Test
    void aChecksumThatWasGivenIsKeptAndRawFramesGetNone() throws Exception {
        Frame wrong = Frame.video("a", 0, "h264", annexB(IDR)).crc32c(7L).build();
        Frame raw = Frame.builder("a", 0, "gray8", 1, 1).data(new byte[1]).build();
        RescuedParameterSets rescued = new RescuedParameterSets(NalTypes.H264);
        rescued.addFrom(ByteSlice.of(annexB(SPS)));

        assertThat(FrameCodec.decode(outgoing(wrong).value(rescued)).crc32c()).isEqualTo(7);
        assertThat(FrameCodec.decode(outgoing(raw).value(null))).isEqualTo(raw);
        assertThat(OutgoingFrame.of("a", FrameCodec.encode(wrong)).video()).isNotNull();
    }

    /** Each picture names the PPS that it needs, which is the last that its stream sent. */
    @ParameterizedTest
    @EnumSource(names = {"DROP_NEWEST", "DROP_OLDEST"})
    void whateverIsDroppedEveryPictureThatIsKeptHasAllThatItNeeds(WhenFull whenFull) throws Exception {
        Random random = new Random(1);
        open(12, whenFull);
        int[] versions = new int[3];
        List<String> kept = new ArrayList<>();
        for (int sent = 1; sent <= 3000; sent++) {
            int stream = random.nextInt(3);
            boolean first = versions[stream] == 0;
            String units = first || random.nextInt(9) == 0 ? "68%02x ".formatted(versions[stream] = 2 + sent % 5) : "";
            units += (first || random.nextInt(5) == 0 ? "65%02x" : "41%02x").formatted(versions[stream]);
            send("" + (char) ('a' + stream), units);
            if (random.nextInt(10) < 7 && kept.size() + queue.dropped() < sent) {
                kept.addAll(deliver(1));
            }
        }
        kept.addAll(rest());

        assertThat(kept).hasSize(3000 - (int) queue.dropped()).hasSizeBetween(1000, 2500);
        Map<Character, String> lastSet = new HashMap<>();
        Map<Character, Long> lastSequence = new HashMap<>();
        for (String frame : kept) {
            String[] words = frame.split(" ", -1);
            Stream.of(words).filter(word -> word.startsWith("68")).forEach(set -> lastSet.put(frame.charAt(0), set));
            String picture = words[words.length - 1];
            long sequence = Long.parseLong(words[0].substring(1));
            Long before = lastSequence.put(frame.charAt(0), sequence);
            assertThat(lastSet.get(frame.charAt(0))).as(frame).endsWith(picture.substring(2));
            if (picture.startsWith("41")) {
                assertThat(before).as(frame).isEqualTo(sequence - 1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anyBytesGiveUnitsThatHoldNoStartCode(NalTypes codec) {
        Random random = new Random(2);
        byte[] likely = {0, 0, 0, 0, 1, 1, 3, 6, 9, 0x26, 0x42, 0x65, 0x67, -1};
        for (int round = 0; round < 5000; round++) {
            byte[] bytes = new byte[random.nextInt(40)];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = likely[random.nextInt(likely.length)];
            }
            codec.isEntryPoint(ByteSlice.of(bytes));
            for (ByteSlice unit : NalTypes.nalUnits(ByteSlice.of(bytes))) {
                assertThat(unit.length()).isPositive();
                assertThat(NalTypes.nalUnits(unit)).isEmpty();
            }
        }
    }

    private void open(int frames, WhenFull whenFull) {
        queue = new FrameQueue((long) frames * FRAME, whenFull, 100, () -> now);
    }

    /** Returns the last frame's future. */
    private CompletableFuture<RecordMetadata> send(String stream, String... frames) throws InterruptedException {
        CompletableFuture<RecordMetadata> answer = null;
        for (String units : frames) {
            long sequence = sequences.merge(stream, 1L, Long::sum) - 1;
            answer = queue.put(outgoing(
                    Frame.video(stream, sequence, "h264", annexB(units)).build()));
        }
        return answer;
    }

    private static OutgoingFrame outgoing(Frame frame) {
        return OutgoingFrame.encode(frame, ByteBuffer.wrap(frame.data().toArray()), Framing.SINGLE_OBJECT);
    }

    private List<String> rest() {
        queue.close();
        return deliver(Integer.MAX_VALUE);
    }

    /** Each frame's stream, sequence and units, provided that it has the right checksum. */
    private List<String> deliver(int count) {
        List<String> frames = new ArrayList<>();
        try {
            for (Backlog.Entry entry; frames.size() < count && (entry = queue.take()) != null; ) {
                queue.settle(entry.ticket, null, null);
                Frame frame = FrameCodec.decode(entry.value());
                CRC32C crc = new CRC32C();
                crc.update(frame.data().toArray());
                assertThat(frame.crc32c()).isEqualTo(crc.getValue());
                String units = HexFormat.of().formatHex(frame.data().toArray()).replace("00000001", " ");
                frames.add(frame.streamId() + frame.sequence() + " " + units.strip());
            }
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        return frames;
    }

    private static byte[] annexB(String units) {
        return HexFormat.of().parseHex(units.isEmpty() ? "" : (" " + units).replace(" ", "00000001"));
    }
}
