package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.engine.Work;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.testing.QueuedEngine;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.Works;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Reads from the GPU's own event clock that stages run at the same time. It asserts order, not speed. */
@ExtendWith(RequiresGpu.class)
class OverlapGpuTest {
    private record Interval(String kind, float start, float end) {}

    @Test
    void stagesOfDifferentChunksOfOneFrameOverlap() {
        // A recipe with enough to compute and download that the GPU, not the host's staging, sets the pace.
        Recipe recipe = Recipe.builder("heavy")
                .each(Each.REGION)
                .size(300, 300)
                .interpolation(Interpolation.PILLOW_LANCZOS)
                .build();
        Frame frame = Frame.builder("camera", 0, "nv12", 3840, 2160)
                .regions(Collections.nCopies(128, new Region(0, 0, 3840, 2160, null)))
                .data(new RandomFrames(1).bytes(3840 * 3240))
                .build();
        Work work = Works.of(frame, recipe);
        try (WatchedGpu gpu = new WatchedGpu(true);
                QueuedEngine engine = gpu.open(GpuSettings.DEFAULT)) {
            for (int round = 0; round < 5; round++) {
                gpu.timeline.clear();
                Works.run(engine, List.of(work));
            }
            Event origin = gpu.timeline.get(0).start();
            List<Interval> intervals = gpu.timeline.stream()
                    .map(timed -> new Interval(
                            timed.kind(),
                            timed.start().millisSince(origin),
                            timed.end().millisSince(origin)))
                    .toList();
            for (List<String> pair : List.of(List.of("upload", "launch"), List.of("launch", "download"))) {
                double millis = overlap(intervals, pair.get(0), pair.get(1));
                System.out.printf(
                        "%s overlap for %.0f us, in a frame of %d chunks that takes %.0f us%n",
                        pair,
                        1000 * millis,
                        intervals.stream()
                                .filter(each -> each.kind.equals("upload"))
                                .count(),
                        1000 * intervals.get(intervals.size() - 1).end);
                assertThat(millis).as("overlap of %s", pair).isPositive();
            }
        }
    }

    private static double overlap(List<Interval> intervals, String firstKind, String secondKind) {
        return intervals.stream()
                .filter(first -> first.kind.equals(firstKind))
                .flatMapToDouble(first -> intervals.stream()
                        .filter(second -> second.kind.equals(secondKind))
                        .mapToDouble(second ->
                                Math.max(0, Math.min(first.end, second.end) - Math.max(first.start, second.start))))
                .sum();
    }
}
