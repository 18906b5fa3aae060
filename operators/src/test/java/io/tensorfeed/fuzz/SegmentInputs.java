package io.tensorfeed.fuzz;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.RecordHeaders;
import io.tensorfeed.schemas.client.segments.Origin;
import io.tensorfeed.schemas.client.segments.Progress;
import io.tensorfeed.schemas.client.segments.Reassembler;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** An input is a partition: a line for each record, with its key, its four segment headers and its value. */
final class SegmentInputs implements Reassembler.Listener {
    private static final Reassembler.Bounds BOUNDS = new Reassembler.Bounds(1 << 20, 1 << 12, Duration.ofMillis(5));
    private static final List<String> HEADERS = List.of(
            RecordHeaders.SEGMENT_ID,
            RecordHeaders.SEGMENT_INDEX,
            RecordHeaders.SEGMENT_COUNT,
            RecordHeaders.SEGMENT_LENGTH);

    private final Set<Long> answered = new HashSet<>();

    private SegmentInputs() {}

    static void read(byte[] input) {
        SegmentInputs outcomes = new SegmentInputs();
        Reassembler reassembler = new Reassembler(BOUNDS, Progress.at(0), InstantSource.fixed(Instant.EPOCH));
        long offset = 0;
        for (String line : new String(input, StandardCharsets.ISO_8859_1).split("\n", -1)) {
            String[] fields = line.split(",", 6);
            // No key is null, since Jazzer crashes where Arrays.equals meets one.
            byte[] key = fields[0].getBytes(StandardCharsets.ISO_8859_1);
            ConsumerRecord<byte[], byte[]> record = new ConsumerRecord<>("frames", 0, offset++, key, field(fields, 5));
            for (int header = 0; header < HEADERS.size() && header + 1 < fields.length; header++) {
                record.headers().add(HEADERS.get(header), field(fields, header + 1));
            }
            reassembler.accept(record, outcomes);
        }
        reassembler.caughtUp(0, 1000, outcomes);
        FuzzTarget.require(reassembler.progress().resumeAt() == offset, "a record has had no outcome");
    }

    static List<byte[]> seeds() {
        return Stream.of(
                        "a,x,0,2,6,abc\na,x,1,2,6,def\nplain",
                        "a,x,2,3,3,c\nb,x,0,65536,1048576,a\na,x,0,3,3,a\na,x,0,3,3,a\na,x,1,3,3,b",
                        IntStream.range(0, 10)
                                .mapToObj(id -> "a," + id + ",0,2,9,abc")
                                .collect(Collectors.joining("\n")))
                .map(seed -> seed.getBytes(StandardCharsets.ISO_8859_1))
                .toList();
    }

    private static byte[] field(String[] fields, int index) {
        return index >= fields.length || fields[index].isEmpty()
                ? null
                : fields[index].getBytes(StandardCharsets.ISO_8859_1);
    }

    @Override
    public void whole(Origin origin, byte[] value) {
        answer(origin);
    }

    @Override
    public void refused(Origin origin, Finding error) {
        answer(origin);
    }

    @Override
    public void incomplete(Reassembler.Incomplete record) {
        answer(record.origin());
    }

    private void answer(Origin origin) {
        FuzzTarget.require(answered.add(origin.offset()), "a record has had two outcomes");
    }
}
