package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The chaos run is only as good as its audit, which must see each way of breaking the promise. */
class AuditTest {
    private final Map<Source, Sent> sent = new HashMap<>();
    private final List<FrameResult> output = new ArrayList<>();

    /** The first two good frames' places in the output. */
    private int first;

    private int second;

    @BeforeEach
    void convertAStream() throws Exception {
        ConverterSettings settings = ConfigLoader.parse(Camera.RECIPES, Path.of("."), Map.of())
                .converterSettings(TestBackend.CUDA ? Backend.CUDA : Backend.CPU);
        Camera camera = new Camera(Camera.Kind.RGB, "rgb-1", 1, settings);
        try (Converter converter = Converter.open(settings, Slot.named("audit"), output::add)) {
            for (int offset = 0; offset < 40; offset++) {
                Sender.Shot shot = camera.next();
                Envelope envelope = new Envelope(new Source(Rig.FRAMES, 0, offset), null, null, null);
                sent.put(envelope.source(), shot.sent());
                try {
                    converter.submit(new FrameInput.Parsed(FrameCodec.decode(shot.bytes()), envelope));
                } catch (UnreadableRecordException e) {
                    converter.submit(new FrameInput.Refused(e.finding(), envelope));
                }
            }
            converter.drain();
        }
        List<FrameResult> good =
                output.stream().filter(result -> !result.tensors().isEmpty()).toList();
        first = output.indexOf(good.get(0));
        second = output.indexOf(good.get(1));
    }

    @Test
    void theRightOutputPasses() {
        assertThat(problems(true)).isEmpty();
    }

    @Test
    void aLostFrameIsSeen() {
        output.remove(first);

        assertThat(problems(false)).containsExactly("missing event", "missing tensor");
    }

    @Test
    void aRepeatIsAllowedOnlyWithAtLeastOnce() {
        output.add(output.get(first));

        assertThat(problems(true)).containsExactly("repeated event", "repeated tensor");
        assertThat(problems(false)).isEmpty();
    }

    @Test
    void aChangeOfOrderIsSeen() {
        Collections.swap(output, first, second);

        assertThat(problems(false)).containsExactly("event out of order", "tensor out of order");
    }

    @Test
    void oneWrongBitIsSeen() {
        output.get(first).tensors().get(1).data().array()[100] ^= 1;

        assertThat(problems(true)).containsExactly("wrong tensor");
    }

    @Test
    void aFalseGapAndAnUnnoticedOneAreSeen() {
        sent.replaceAll(
                (source, was) -> new Sent(was.streamId(), was.sequence(), was.error(), !was.gap(), was.tensors()));

        assertThat(problems(true)).containsExactly("false warning", "unnoticed gap");
    }

    private List<String> problems(boolean exactlyOnce) {
        Audit audit = new Audit(sent, exactlyOnce);
        for (FrameResult result : output) {
            audit.event(result.event());
            result.tensors().forEach(audit::tensor);
        }
        return audit.verdict().stream().map(line -> line.split(":")[0]).toList();
    }

    @Test
    void aPredictionWithAnotherBoxIsWrong() {
        Source source = new Source("frames", 0, 0);
        Expected box = new Expected("boxes", 0, null, List.of(1f, 2f, 3f, 4f, 0.5f, 0f));
        for (float x : new float[] {1, 2}) {
            Audit audit = new Audit(Map.of(source, new Sent("a", 0L, null, false, List.of(box))), true);
            audit.prediction(new Prediction(
                    "a",
                    0,
                    0,
                    null,
                    Map.of(),
                    source,
                    0,
                    1,
                    "boxes",
                    "",
                    null,
                    null,
                    8,
                    8,
                    null,
                    0,
                    false,
                    1,
                    1,
                    0,
                    0,
                    List.of(),
                    List.of(new Detection(x, 2, 3, 4, 0.5f, 0, null)),
                    List.of()));

            assertThat(audit.verdict().stream().anyMatch(line -> line.startsWith("wrong prediction")))
                    .isEqualTo(x != 1);
        }
    }
}
