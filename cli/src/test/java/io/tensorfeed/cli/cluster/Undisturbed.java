package io.tensorfeed.cli.cluster;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.util.ArrayList;
import java.util.List;

/** What the CPU backend makes of frames, away from Flink and Kafka. */
public final class Undisturbed {
    private Undisturbed() {}

    /** In the order in which they are published, which for video is display order. */
    public static List<FrameResult> results(List<Frame> frames, ConverterSettings settings) {
        List<FrameResult> results = new ArrayList<>();
        try (Converter cpu = Converter.open(settings.withBackend(Backend.CPU), Slot.named("oracle"), results::add)) {
            frames.forEach(frame -> cpu.submit(FrameInput.of(frame)));
            cpu.drain();
        }
        return results;
    }
}
