package io.tensorfeed.cli.chaos;

import io.tensorfeed.cli.cluster.Undisturbed;
import io.tensorfeed.cli.cluster.VideoClip;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Rect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Plays a clip in a loop. Every record must give what it gives in an undisturbed run of the job's own recipes, in the
 * same order. Each has a crop of its own, which has to stay with its picture while a decoder holds that back.
 */
final class VideoCamera implements Sender {
    /** Both have B-frames, and an entry point in every 12 pictures. In the second, all but the first GOP are open. */
    static final List<String> CLIPS = List.of("b-frames.h264", "open-gop.hevc");

    private record Outcome(int place, List<Expected> tensors) {}

    private final String id;
    private final VideoClip clip;
    private final Map<Long, Outcome> outcomes = new HashMap<>();
    private long sequence;

    VideoCamera(String id, VideoClip clip, ConverterSettings settings) {
        this.id = id;
        this.clip = clip;
        List<Frame> round =
                LongStream.range(0, clip.size()).mapToObj(this::frame).toList();
        for (FrameResult result : Undisturbed.results(round, settings)) {
            outcomes.put(result.event().sequence(), new Outcome(outcomes.size(), Expected.of(result, false)));
        }
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Shot next() {
        long own = sequence++;
        long index = own % clip.size();
        Outcome outcome = outcomes.get(index);
        return shot(frame(own), own - index + outcome.place(), outcome.tensors());
    }

    /** The rest of the round, and the end of the stream, which releases the last pictures. */
    @Override
    public List<Shot> last() {
        List<Shot> shots = new ArrayList<>();
        while (sequence % clip.size() != 0) {
            shots.add(next());
        }
        shots.add(shot(clip.end(id, sequence).build(), sequence, List.of()));
        return shots;
    }

    private Frame frame(long number) {
        return clip.frame(id, number)
                .crop(new Rect((int) (number % clip.size()) % 7, 0, 96, 64))
                .build();
    }

    private Shot shot(Frame frame, long place, List<Expected> tensors) {
        return new Shot(FrameCodec.encode(frame), new Sent(id, frame.sequence(), null, false, tensors, place));
    }
}
