package io.tensorfeed.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.testing.RandomFrames;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

class RescalingTest {
    private static final int MAX_PARALLELISM = 8;
    private static final int PARTITIONS = 4;

    private final List<String> findings = new ArrayList<>();
    private OperatorSubtaskState state;
    private int parallelism;

    @Test
    void partitionsMoveBetweenSubtasksWithNoFalseGapAndNoGapMissed() throws Exception {
        run(2, 0);
        run(3, 1);
        run(3, 2);
        run(1, 3);
        assertThat(findings).isEmpty();

        run(4, 5);
        assertThat(findings).hasSize(PARTITIONS).containsOnly("SEQUENCE_GAP");
    }

    /** Restores, gives each partition's next frame to another subtask than last time, and takes a checkpoint. */
    private void run(int subtasks, int sequence) throws Exception {
        ConverterSettings settings =
                ConverterSettings.of(Recipe.builder("a").size(2, 2).build()).withBackend(Backend.CPU);
        OperatorSubtaskState[] saved = new OperatorSubtaskState[subtasks];
        for (int subtask = 0; subtask < subtasks; subtask++) {
            try (OneInputStreamOperatorTestHarness<FrameInput, FrameResult> harness =
                    new OneInputStreamOperatorTestHarness<>(
                            new ConvertOperator<>(settings, Tensorfeed.RESULTS, null),
                            MAX_PARALLELISM,
                            subtasks,
                            subtask)) {
                harness.setup(new FrameResultSerializer());
                if (state != null) {
                    harness.initializeState(AbstractStreamOperatorTestHarness.repartitionOperatorState(
                            state, MAX_PARALLELISM, parallelism, subtasks, subtask));
                }
                harness.open();
                for (int partition = 0; partition < PARTITIONS; partition++) {
                    if ((partition + sequence) % subtasks == subtask) {
                        harness.processElement(frame(partition, sequence), 0);
                    }
                }
                harness.prepareSnapshotPreBarrier(sequence);
                saved[subtask] = harness.snapshot(sequence, 0);
                harness.extractOutputValues().stream()
                        .flatMap(result -> result.event().findings().stream())
                        .forEach(finding -> findings.add(finding.code()));
            }
        }
        state = AbstractStreamOperatorTestHarness.repackageState(saved);
        parallelism = subtasks;
    }

    private static FrameInput frame(int partition, long sequence) {
        return new FrameInput.Parsed(
                Frame.builder("c", sequence, "gray8", 4, 4)
                        .data(new RandomFrames(sequence).bytes(16))
                        .build(),
                new Envelope(new Source("frames", partition, sequence), ByteSlice.of(new byte[] {'c'}), null, null));
    }
}
