package io.tensorfeed.convert;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.testing.RandomFrames;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A converter whose clock and offsets are the test's. */
final class Rig {
    static final Recipe BOXED = Recipe.builder("boxed")
            .preset(Preset.YOLO)
            .size(8, 8)
            .dtype(Dtype.UINT8)
            .build();

    final List<FrameResult> results = new ArrayList<>();
    final Converter converter;
    long nowMillis = 1_000_000;
    int partition;
    long offset;

    Rig(Checks checks) {
        this(checks, new CpuEngine());
    }

    Rig(Checks checks, Engine engine) {
        this(ConverterSettings.of(BOXED).withChecks(checks), engine);
    }

    Rig(ConverterSettings settings, Engine engine) {
        converter = new Converter(
                settings,
                new OpenEngine(engine, null),
                new ConverterHost(
                        Publisher.to(TensorBuffers.recycled(), (ticket, result) -> results.add(result)),
                        null,
                        null,
                        () -> Instant.ofEpochMilli(nowMillis)));
    }

    /** Noise that differs from one sequence number to the next. */
    static Frame.Builder gray(String stream, long sequence) {
        return Frame.builder(stream, sequence, "gray8", 8, 4).data(noise(sequence, 32));
    }

    static byte[] noise(long seed, int length) {
        return new RandomFrames(seed).bytes(length);
    }

    /** The next record of the partition, written now. */
    Envelope envelope(String key) {
        return new Envelope(
                new Source("frames", partition, offset++),
                ByteSlice.of(key.getBytes(StandardCharsets.UTF_8)),
                nowMillis * 1000,
                null);
    }

    FrameResult submit(FrameInput input) {
        converter.submit(input);
        converter.drain();
        // A look at the frame may bring news of its stream, which comes after its result.
        int last = results.size() - 1;
        while (results.get(last).event().kind().equals(FrameEvent.KIND_STREAM)) {
            last--;
        }
        return results.get(last);
    }

    FrameResult send(Frame.Builder builder) {
        Frame frame = builder.build();
        return submit(new FrameInput.Parsed(frame, envelope(frame.streamId())));
    }

    List<String> codes(Frame.Builder frame) {
        return codes(send(frame));
    }

    static List<String> codes(FrameResult result) {
        return result.event().findings().stream().map(Finding::code).toList();
    }

    FrameResult refuse(Envelope envelope, Frame head) {
        return submit(new FrameInput.Refused(Finding.of(FindingCode.UNREADABLE_RECORD, "cut short"), envelope, head));
    }

    FrameResult giveUp(Envelope envelope, Frame head) {
        return submit(new FrameInput.Refused(Finding.of(FindingCode.INCOMPLETE_FRAME, "timed out"), envelope, head));
    }

    /** The streams that are found silent once the partition is known to have been read up to now. */
    List<String> caughtUp(long sinceMillis) {
        int before = results.size();
        converter.submit(new FrameInput.CaughtUp("frames", partition, sinceMillis, nowMillis));
        return results.subList(before, results.size()).stream()
                .map(result -> result.event().streamId())
                .toList();
    }
}
