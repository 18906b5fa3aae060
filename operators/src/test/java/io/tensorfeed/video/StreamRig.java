package io.tensorfeed.video;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.testing.TestClip;
import io.tensorfeed.video.libav.LibavDecoders;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Calls one stream as the job does. A record's ticket is its offset in a partition that the rig keeps. */
final class StreamRig implements VideoListener<Integer>, AutoCloseable {
    static final TicketCodec<Integer> TICKETS = new TicketCodec<>() {
        @Override
        public void write(Integer ticket, DataOutput out) throws IOException {
            out.writeInt(ticket);
        }

        @Override
        public Integer read(DataInput in) throws IOException {
            return in.readInt();
        }
    };

    /** One outcome. Its letter is P for a picture, p for a damaged one, N for none, and else its finding's initial. */
    record Heard(int ticket, char letter, @Nullable String md5, List<Finding> findings) {}

    final List<Heard> heard = new ArrayList<>();
    final List<ByteSlice> partition = new ArrayList<>();
    final Map<Integer, RawFrame> pictures = new HashMap<>();
    final DecoderPool pool;
    VideoStream<Integer> stream;
    int replayed;
    private final ReplayMode mode;
    private final boolean ownsPool;

    StreamRig() {
        this(VideoSettings.DEFAULT, ReplayMode.PACKETS);
    }

    StreamRig(VideoSettings settings, ReplayMode mode) {
        this(new DecoderPool(settings, new LibavDecoders(null), new DecoderBudget()), mode, true);
    }

    StreamRig(DecoderPool shared) {
        this(shared, ReplayMode.PACKETS, false);
    }

    private StreamRig(DecoderPool pool, ReplayMode mode, boolean ownsPool) {
        this.pool = pool;
        this.mode = mode;
        this.ownsPool = ownsPool;
        this.stream = new VideoStream<>("camera", pool, mode, this);
    }

    static VideoFrame validate(Frame frame) {
        try {
            return (VideoFrame) new Validator(Limits.DEFAULT).validate(frame, picture -> {});
        } catch (RejectedFrameException e) {
            throw new AssertionError(e);
        }
    }

    static List<Frame> frames(TestClip clip, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(sequence -> clip.frame("camera", sequence).build())
                .collect(Collectors.toCollection(ArrayList::new));
    }

    StreamRig send(TestClip clip, int from, int to) {
        frames(clip, from, to).forEach(this::send);
        return this;
    }

    StreamRig send(Frame.Builder frame) {
        return send(frame.build());
    }

    StreamRig send(Frame frame) {
        VideoFrame valid = validate(frame);
        if (stream.needsReplayBefore(valid)) {
            replay();
        }
        int offset = partition.size();
        partition.add(valid.packet());
        stream.accept(valid, new Source("frames", 3, offset), offset);
        return this;
    }

    /** Ends the stream, and checks that each record has had exactly one outcome. */
    StreamRig end() {
        if (stream.needsReplayToFlush()) {
            replay();
        }
        stream.end();
        assertThat(heard.stream().map(Heard::ticket).sorted())
                .containsExactlyElementsOf(
                        IntStream.range(0, partition.size()).boxed().toList());
        return this;
    }

    void replay() {
        for (Source wanted : stream.wantedRecords()) {
            replayed++;
            if (!stream.replay(partition.get((int) wanted.offset()))) {
                return;
            }
        }
    }

    byte[] save() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            stream.save(new DataOutputStream(bytes), TICKETS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    StreamRig restart() {
        return restore(save());
    }

    StreamRig restore(byte[] saved) {
        stream.close();
        stream = new VideoStream<>("camera", pool, mode, this);
        try {
            stream.restore(new DataInputStream(new ByteArrayInputStream(saved)), TICKETS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    /** A letter for each outcome so far, in the order of the records. */
    String letters() {
        return heard.stream()
                .sorted(Comparator.comparingInt(Heard::ticket))
                .map(each -> String.valueOf(each.letter))
                .collect(Collectors.joining());
    }

    Heard of(int ticket) {
        return heard.stream().filter(each -> each.ticket == ticket).findFirst().orElseThrow();
    }

    String message(int ticket) {
        return of(ticket).findings.get(0).message();
    }

    RawFrame picture(int ticket) {
        return Objects.requireNonNull(pictures.get(ticket));
    }

    /** Checks that each picture without a warning is FFmpeg's of the same packet, and that they came in its order. */
    StreamRig requireTrueTo(TestClip clip) {
        List<Integer> places = new ArrayList<>();
        for (Heard each : heard) {
            if (each.letter == 'P') {
                TestClip.Unit unit = clip.units().stream()
                        .filter(candidate -> candidate.data().equals(partition.get(each.ticket)))
                        .findFirst()
                        .orElseThrow();
                assertThat(each.md5).as("record %d", each.ticket).isEqualTo(unit.md5());
                places.add(unit.place());
            }
        }
        assertThat(places).isSorted();
        return this;
    }

    @Override
    public void picture(Integer ticket, VideoPicture picture, List<Finding> warnings) {
        try (picture) {
            RawFrame raw = picture.copy();
            pictures.put(ticket, raw);
            boolean damaged =
                    warnings.stream().anyMatch(warning -> warning.code().equals("PICTURE_DAMAGED"));
            heard.add(new Heard(ticket, damaged ? 'p' : 'P', TestClip.md5(raw), warnings));
        } catch (RejectedFrameException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void noPicture(Integer ticket) {
        heard.add(new Heard(ticket, 'N', null, List.of()));
    }

    @Override
    public void dropped(Integer ticket, Finding cause) {
        assertThat(cause.code()).isIn("AWAITING_KEYFRAME", "SEQUENCE_REPEAT");
        heard.add(new Heard(ticket, cause.code().charAt(0), null, List.of(cause)));
    }

    @Override
    public void rejected(Integer ticket, Finding cause) {
        assertThat(cause.code()).isNotIn("AWAITING_KEYFRAME", "SEQUENCE_REPEAT");
        heard.add(new Heard(ticket, cause.code().charAt(0), null, List.of(cause)));
    }

    @Override
    public void close() {
        stream.close();
        if (ownsPool) {
            pool.close();
        }
    }
}
